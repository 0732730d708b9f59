"""The archive keeps times as whole milliseconds since 1970, in UTC."""

import datetime as dt
import time

HOUR = 3_600_000
DAY = 24 * HOUR

_EPOCH = dt.datetime(1970, 1, 1, tzinfo=dt.UTC)
_MILLISECOND = dt.timedelta(milliseconds=1)


def now() -> int:
    return int(time.time() * 1000)


def to_millis(moment: dt.datetime) -> int:
    return (moment - _EPOCH) // _MILLISECOND


def to_datetime(millis: int) -> dt.datetime:
    return _EPOCH + millis * _MILLISECOND


def to_text(millis: int | None) -> str:
    if millis is None:
        return "no stated time"
    return to_datetime(millis).isoformat(timespec="milliseconds").replace("+00:00", "Z")
