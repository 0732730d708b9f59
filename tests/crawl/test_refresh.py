import pytest

from sotabook.parsers import registry
from tests.crawl.site import FEBRUARY, JANUARY, LLMS, MARCH, Reply, board

TWO_METRICS = ("Accuracy", "F1")


@pytest.fixture
def big(site, data):
    """A crawled board with two views of two pages, among boards that keep a loss under 20%."""
    added = site.add(board("big", 5, TWO_METRICS), *(board(f"b{n}", 3) for n in range(8)))
    data.crawl()
    site.asked()
    return added


def complete(data, slug="big"):
    return next(row["complete"] for row in data.rows("benchmarks") if row["slug"] == slug)


@pytest.mark.parametrize("etags", [True, False])
def test_an_unchanged_board_costs_one_request_no_parsing_and_no_snapshot(
    site, data, big, etags, monkeypatch
):
    site.etags = etags
    monkeypatch.setattr(registry, "decode", None)
    data.crawl()
    assert all("If-None-Match" in hit.headers for hit in site.hits[1:])
    assert sorted(site.asked()) == sorted([LLMS, *(entry.path for entry in site.boards.values())])
    assert len(data.snapshots) == 1
    assert (data.last_run["fetched"], data.last_run["unchanged"]) == (0, 10)


def test_last_modified_serves_where_there_is_no_etag(site, data):
    only, stamp = site.add(board("only")), "Fri, 02 Jan 2026 03:04:05 GMT"
    site.replies[only.path] = [
        Reply(200, site.page(only.path), {"Last-Modified": stamp}),
        Reply(304),
    ]
    data.crawl()
    data.crawl()
    assert site.hits[-1].headers["If-Modified-Since"] == stamp
    assert data.facts() == site.facts()


def test_changes_hold_the_facts_that_changed_and_nothing_else(site, data, big):
    big.updated = FEBRUARY
    big.scores["F1"]["big-r4"] = 99.5  # to the top, which moves every rank and line
    for values in big.scores.values():
        values["big-new"] = 1
        del values["big-r0"]
    site.add(board("newcomer"))
    data.crawl()
    found = [
        (row["entity"], row["change"], row["result_id"], row["metric"], row["old"], row["new"])
        for row in data.rows("changes")
    ]
    assert found == [
        ("result", "removed", "big-r0", None, "Method big-r0", None),
        ("result", "added", "big-new", None, None, "Method big-new"),
        ("score", "changed", "big-r4", "F1", "85.75", "99.5"),
        ("benchmark", "added", None, None, None, "Newcomer"),
    ]
    assert set(data.column("changes", "cause")) == {"site"}
    assert set(data.column("changes", "snapshot")) == {data.snapshots[-1]}
    assert data.facts() == site.facts()
    assert "Nothing changed" in data.run("build").err


def test_a_new_date_alone_is_no_change(site, data, big):
    big.updated = FEBRUARY
    data.crawl()
    assert data.changes() == []


def test_a_failed_second_page_leaves_the_first_and_an_incomplete_board(site, data):
    long = site.add(board("long", 5))
    site.replies[f"{long.path}?page=2"] = Reply(500)
    data.crawl(exits=3)
    assert data.column("results", "result_id") == ["long-r0", "long-r1", "long-r2"]
    assert not complete(data, "long")

    long.updated, long.scores["Accuracy"]["long-top"] = FEBRUARY, 99
    data.crawl(exits=3)
    assert data.changes() == [("result", "added")]  # long-r2 has only slid to the unread page


@pytest.mark.parametrize("updated", [FEBRUARY, JANUARY])
def test_a_new_first_page_is_never_mixed_with_an_old_second(site, data, big, updated):
    before = site.facts()
    big.updated, big.scores["Accuracy"]["big-r4"] = updated, 99
    site.replies[f"{big.path}?page=2"] = Reply(500)
    data.crawl(exits=3)
    assert data.facts() == before
    assert data.changes() == []
    assert not complete(data)
    assert "view-out-of-date" in data.column("issues", "code")
    site.asked()

    site.replies.clear()
    data.crawl()
    assert [target for target in site.asked() if "big" in target] == [
        big.path,
        f"{big.path}?page=2",
    ]
    assert data.facts() == site.facts()
    assert complete(data)


def test_a_failed_view_keeps_its_scores_while_the_others_move_on(site, data, big):
    big.updated, big.scores["Accuracy"]["big-r1"], big.scores["F1"]["big-r1"] = FEBRUARY, 1, 2
    site.replies[big.view("F1")] = Reply(500)
    data.crawl(exits=3)
    assert data.facts() == site.facts() | {("big", "big-r1", "F1"): 88.75}
    assert not complete(data)


def test_a_cut_off_page_replaces_nothing(site, data, big):
    before = site.facts()
    big.updated, big.scores["Accuracy"]["big-r0"] = FEBRUARY, 95
    site.replies[big.path] = Reply(body=site.page(big.path).partition("Page 1 of")[0])
    data.crawl(exits=3)
    assert data.facts() == before


def test_declared_results_without_a_table_are_not_removals(site, data, big):
    emptied = site.boards["b0"]
    emptied.updated = FEBRUARY
    head = site.page(emptied.path).partition("| Method |")[0]
    site.replies[emptied.path] = Reply(body=f"{head}Page 1 of 1.\n")
    for _ in range(2):
        data.crawl(exits=3)
        assert data.facts() == site.facts()
        assert data.changes() == []


def test_a_metric_that_is_no_longer_listed_takes_its_scores_along(site, data, big):
    big.updated = FEBRUARY
    del big.scores["F1"]
    data.crawl()
    assert data.facts() == site.facts()
    assert data.changes() == [("score", "removed")] * 5


def test_a_new_primary_metric_is_one_change(site, data, big):
    big.updated, big.scores = FEBRUARY, dict(reversed(big.scores.items()))
    data.crawl()
    assert data.facts() == site.facts()
    assert data.column("changes", "field") == ["primary_metric"]


def test_a_board_stays_while_it_answers_and_goes_on_404(site, data, big):
    site.unlinked.add("big")
    big.updated, big.scores["F1"]["big-r1"] = FEBRUARY, 2
    data.crawl()
    assert data.facts() == site.facts()

    del site.boards["big"]
    data.crawl()
    assert data.facts() == site.facts()
    assert data.changes() == [("score", "changed"), ("benchmark", "removed")]
    assert data.last_run["gone"] == 1
    site.asked()
    data.crawl()
    assert big.path not in site.asked()

    site.unlinked.clear()
    site.add(big)
    data.crawl()
    assert data.facts() == site.facts()
    assert complete(data)


@pytest.mark.parametrize("moment", ["?metric=F1", "?page=2"])
def test_a_board_that_changes_while_it_is_read_is_read_again(site, data, moment):
    moving = site.add(board("moving", 5, TWO_METRICS))

    def edit(target):
        if target.endswith(moment) and moving.updated == JANUARY:
            moving.updated = FEBRUARY
            moving.scores["Accuracy"]["moving-r4"] = 99

    site.before_reply = edit
    data.crawl()
    assert data.facts() == site.facts()
    assert {time.month for time in data.column("scores", "data_updated")} == {2}
    assert complete(data, "moving")


def test_a_board_that_never_holds_still_fails_and_is_not_chased(site, data, big):
    before = site.facts()

    def edit(target):
        big.updated = f"2026-03-01T00:{len(site.hits) // 60:02}:{len(site.hits) % 60:02}.000Z"

    site.before_reply = edit
    data.crawl(exits=3)
    assert site.asked().count(big.path) == 3
    assert data.facts() == before

    site.before_reply = lambda target: None
    data.crawl()
    assert complete(data)


def test_views_may_each_have_their_own_date(site, data):
    two = site.add(board("two", 2, TWO_METRICS))
    site.replies[two.view("F1")] = Reply(
        body=site.page(two.view("F1")).replace(JANUARY, "2025-01-01T00:00:00Z")
    )
    data.crawl()
    data.crawl()
    site.asked()
    data.crawl()
    assert site.asked() == [LLMS, two.path]
    assert data.facts() == site.facts()
    assert complete(data, "two")


def test_an_older_copy_from_a_stale_cache_does_not_turn_time_back(site, data, big):
    small = site.boards["b0"]
    stale = site.page(small.path)
    small.updated, small.scores["Accuracy"]["b0-r0"] = FEBRUARY, 95
    data.crawl()
    site.replies[small.path] = Reply(body=stale)
    data.crawl()
    assert data.facts() == site.facts()
    assert "older-copy-ignored" in data.column("issues", "code")


def test_full_finds_a_change_that_the_site_did_not_announce(site, data, big):
    big.scores["F1"]["big-r4"] = 1
    data.crawl()
    assert data.changes() == []
    site.asked()
    data.crawl("--full")
    assert len(site.asked()) == 1 + 4 + 8 + 9
    assert data.facts() == site.facts()
    assert "changed-unannounced" in data.column("issues", "code")


def test_skipped_pages_are_revalidated_once_in_the_maximum_age(site, data, wait_days):
    site.add(*(board(f"b{n}", 1, TWO_METRICS) for n in range(40)))
    data.crawl()
    skipped = {target for target in site.asked() if "?" in target or "/paper/" in target}
    nights = []
    for _ in range(10):
        wait_days(1)
        data.crawl("--max-age", 10)
        nights.append([target for target in site.asked() if target in skipped])
    assert sorted(target for night in nights for target in night) == sorted(skipped)
    assert max(map(len, nights)) < len(skipped) / 3
    assert len(data.snapshots) == 1


@pytest.mark.parametrize("breakage", ["404", "emptied"])
def test_a_shrink_is_refused_and_a_healthy_run_recovers(site, data, big, breakage):
    before, healthy = site.facts(), dict(site.boards)
    for slug in ("big", "b0", "b1"):
        if breakage == "404":
            del site.boards[slug]
        else:  # dated later than the healthy pages that come back
            site.add(board(slug, 1, tuple(healthy[slug].scores))).updated = MARCH
    for _ in range(2):
        assert "--allow-shrink" in data.crawl(exits=1).err
        assert len(data.snapshots) == 1
    data.run("build", exits=1)

    site.boards = healthy
    data.crawl()
    assert data.facts() == before
    assert data.changes() == []
    assert all(data.column("benchmarks", "complete"))


def test_a_real_shrink_is_published_when_allowed(site, data, big):
    for slug in ("big", "b0"):
        del site.boards[slug]
    assert "8 of 29 results vanished" in data.crawl(exits=1).err
    data.crawl("--allow-shrink")
    assert data.facts() == site.facts()
    assert data.changes() == [("benchmark", "removed")] * 2


def test_an_address_that_gives_another_board_is_reported(site, data, big):
    site.replies[site.boards["b0"].path] = Reply(301, headers={"Location": site.boards["b1"].path})
    data.crawl()
    assert data.facts() == site.facts()
    assert "board-moved" in data.column("issues", "code")
