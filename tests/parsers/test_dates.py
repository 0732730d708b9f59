import datetime as dt

import pytest

from sotabook.parsers.dates import read_date, read_timestamp


@pytest.mark.parametrize(
    "text",
    [
        *("2021-06-24", "2021/6/24", "2021.06.24", "20210624", "2021年6月24日", "24.06.2021"),
        *("Jun 24, 2021", "June 24th, 2021", "24 June 2021", "24-Jun-2021", "6/24/2021"),
        *("Thu, 24 Jun 2021", "2021-06-24T23:30:00.000-05:00", "2021-06-24 08:00", "(2021-06-24)"),
    ],
)
def test_a_day_is_read_as_written(text):
    assert read_date(text) == (dt.date(2021, 6, 24), "day")


@pytest.mark.parametrize("text", ["2024.09", "2024-09", "Sept. 2024", "9/2024", "2024 September"])
def test_a_month_gives_its_first_day(text):
    assert read_date(text) == (dt.date(2024, 9, 1), "month")


def test_a_year_gives_its_first_day():
    assert read_date("2018") == (dt.date(2018, 1, 1), "year")


def test_with_dots_the_day_comes_first():
    assert read_date("04.03.2025") == (dt.date(2025, 3, 4), "day")


def test_day_and_month_need_no_order_where_they_are_equal():
    assert read_date("02/02/2024") == (dt.date(2024, 2, 2), "day")


@pytest.mark.parametrize(
    "text",
    ["", "Not recorded", "01/02/2024", "1/2/24", "2023-02-29", "2018-19", "1024", "ACL 2020"],
)
def test_an_unclear_or_impossible_date_is_not_read(text):
    assert read_date(text) is None


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("2026-05-26T07:17:58.858Z", "2026-05-26T07:17:58.858000+00:00"),
        ("2026-05-26T09:17:58.858999+02:00", "2026-05-26T07:17:58.858000+00:00"),
        ("2026-05-26 07:17:58 UTC", "2026-05-26T07:17:58+00:00"),
        ("Tue, 26 May 2026 07:17:58 GMT", "2026-05-26T07:17:58+00:00"),
        ("May 26, 2026", "2026-05-26T00:00:00+00:00"),
    ],
)
def test_a_timestamp_is_in_utc_and_whole_milliseconds(text, expected):
    assert read_timestamp(text).isoformat() == expected


@pytest.mark.parametrize("text", ["soon", "0001-01-01T00:00+14:00", "26 May 2026 7:17 PM GMT"])
def test_an_unclear_timestamp_is_not_read(text):
    assert read_timestamp(text) is None
