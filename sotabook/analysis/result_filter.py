"""`--where` and `--from-origin-paper` as SQL, for a question about all boards at once."""

from sotabook.analysis.database import select
from sotabook.analysis.keys import Condition, KeyNames, Setting, Where, conditions
from sotabook.output.snapshots import SnapshotFolder

_PLACE = "the snapshot"


class ResultFilter:
    """Python decides which spellings of a key and a value fit, as it does for one board."""

    def __init__(
        self, folder: SnapshotFolder, names: KeyNames, where: Where, from_origin_paper: bool
    ) -> None:
        self.is_set = bool(where) or from_origin_paper
        self._from_origin_paper = from_origin_paper
        self._tests: list[str] = []
        self.parameters: dict[str, object] = {}
        if not where:
            return
        keys = self.parameters["keys"] = _spellings(folder, names, where)
        for at, condition in enumerate(conditions(where, names, _settings(folder, keys), _PLACE)):
            spellings = [key for key in keys if names.identity(key) == condition.key]
            self.parameters |= {f"keys{at}": spellings, f"texts{at}": sorted(condition.texts)}
            self._tests.append(_test(at, condition))

    def among(self, candidates: str) -> str:
        """A query for the results that pass both the SQL test `candidates` and this filter."""
        origin = "AND from_origin_paper" if self._from_origin_paper else ""
        results = f"SELECT * FROM {{results}} WHERE ({candidates}) {origin}"
        if not self._tests:
            return results
        # The candidates are few beside all configurations, so they narrow those first.
        return f"""
            WITH result AS MATERIALIZED ({results}), config AS MATERIALIZED (
                SELECT * FROM {{configs}} SEMI JOIN result USING (benchmark_id, result_id)
                WHERE list_contains($keys::VARCHAR[], key) AND value_text IS NOT NULL
            )
            SELECT * FROM result WHERE {" AND ".join(self._tests)}"""


def _spellings(folder: SnapshotFolder, names: KeyNames, where: Where) -> list[str]:
    known = [key for (key,) in select(folder, "SELECT DISTINCT key FROM {configs} ORDER BY key")]
    wanted = {names.find(key, known, _PLACE) for key in where}
    return [key for key in known if names.identity(key) in wanted]


def _settings(folder: SnapshotFolder, keys: list[str]) -> list[Setting]:
    query = """
        SELECT DISTINCT key, coalesce(value_text, ''), value_number, unit FROM {configs}
        WHERE list_contains($keys::VARCHAR[], key) ORDER BY ALL
    """
    return [Setting(*row) for row in select(folder, query, keys=keys)]


def _test(at: int, condition: Condition) -> str:
    recorded = f"""
        SELECT 1 FROM config WHERE list_contains($keys{at}::VARCHAR[], key)
        AND config.benchmark_id = result.benchmark_id AND config.result_id = result.result_id"""
    fits = f"EXISTS ({recorded} AND value_text IN (SELECT unnest($texts{at}::VARCHAR[])))"
    return f"({fits} OR NOT EXISTS ({recorded}))" if condition.or_missing else fits
