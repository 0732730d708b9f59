"""What an export wrote, and what its format made it change or leave out."""

from collections import Counter
from dataclasses import dataclass, field
from typing import NamedTuple, Self

from sotabook.output.reader import SnapshotReader
from sotabook.text import counted


class Note(NamedTuple):
    """A kind of compromise. `wording` has `{}` where the count and the noun go."""

    noun: str
    wording: str


@dataclass
class Summary:
    benchmarks: int = 0
    results: int = 0
    scores: int = 0
    notes: Counter[Note] = field(default_factory=Counter)

    @classmethod
    def of_all(cls, reader: SnapshotReader) -> Self:
        """For an export that leaves nothing out."""
        return cls(reader.count("benchmarks"), reader.count("results"), reader.count("scores"))

    def totals(self) -> str:
        benchmarks = counted(self.benchmarks, "benchmark")
        return (
            f"{benchmarks}, {counted(self.results, 'result')} and {counted(self.scores, 'score')}"
        )

    def note_lines(self) -> list[str]:
        return [
            note.wording.format(counted(count, note.noun))
            for note, count in self.notes.items()
            if count
        ]
