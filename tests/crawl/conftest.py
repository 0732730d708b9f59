import json

import pytest
import tenacity

from sotabook import clock
from sotabook.output.snapshots import snapshot_names
from sotabook.scraper import fetcher
from tests.crawl.site import Site
from tests.support import rows, run


class Folder:
    """A data folder, and the commands that write to it."""

    def __init__(self, path, site):
        self.path, self._site = path, site

    def crawl(self, *options, url=None, exits=0):
        return self.run("crawl", url or self._site.url, "--rate", 0, *options, exits=exits)

    def run(self, *arguments, exits=0):
        outcome = run(*arguments, "--data", self.path)
        assert outcome.code == exits, outcome.err
        return outcome

    def rows(self, table):
        return rows(self.path, table)

    def column(self, table, name):
        return [row[name] for row in self.rows(table)]

    def facts(self):
        return {
            (row["benchmark_id"].partition("/")[2], row["result_id"], row["metric"]): row["value"]
            for row in self.rows("scores")
        }

    def changes(self):
        return [(row["entity"], row["change"]) for row in self.rows("changes")]

    def errors(self):
        return {row["url"]: row["error"] for row in self.rows("pages") if row["error"]}

    @property
    def snapshots(self):
        return snapshot_names(self.path)

    @property
    def last_run(self):
        return json.loads((self.path / "last_run.json").read_text())


@pytest.fixture
def site():
    started = Site()
    yield started
    started.close()


@pytest.fixture
def elsewhere():
    started = Site()
    yield started
    started.close()


@pytest.fixture
def data(tmp_path, site):
    return Folder(tmp_path / "data", site)


@pytest.fixture(autouse=True)
def quick_backoff(monkeypatch):
    monkeypatch.setattr(fetcher, "_BACKOFF", tenacity.wait_fixed(0.001))


@pytest.fixture
def wait_days(monkeypatch):
    """Move the archive's clock forward."""
    real_now, waited = clock.now, [0]
    monkeypatch.setattr(clock, "now", lambda: real_now() + int(sum(waited) * clock.DAY))
    return waited.append
