from dataclasses import replace

import pytest

from benchmarks.content import Site
from benchmarks.errors import BenchmarkError
from benchmarks.exact import check_snapshot, expected_totals
from benchmarks.server import serving
from tests.support import rows, run


def test_the_generated_site_crawls_to_exactly_its_content_before_and_after_an_edit(tmp_path):
    site = Site(12, median_results=20)
    edited = replace(site, edition=1)
    with serving(site) as server:
        crawl = "crawl", server.start_url, "--data", tmp_path, "--rate", 0
        assert any("&page=2" in url for url in server.urls)

        assert run(*crawl).code == 0
        traffic = server.take_traffic()
        assert (traffic.requests, traffic.missing) == (len(server.urls), 0)
        check_snapshot(tmp_path, expected_totals(site.boards(), server.origin))
        assert {issue["severity"] for issue in rows(tmp_path, "issues")} <= {"info"}

        after_edit = expected_totals(edited.boards(), server.origin)
        with pytest.raises(BenchmarkError, match=r"scores\.parquet has other values"):
            check_snapshot(tmp_path, after_edit)

        server.replace(edited)
        assert run(*crawl).code == 0
        assert server.take_traffic().unchanged >= site.size - 1
        check_snapshot(tmp_path, after_edit)
