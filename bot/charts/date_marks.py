"""Which moments to mark on an axis of time, in a form that reads the same in any language."""

import math
from datetime import date, datetime, time, timedelta

_FEWEST_STARTS = 3
_MOST_YEARS = 6
_MOST_MONTHS = 4
_MOST_DAYS = 3


def date_marks(first: datetime, last: datetime) -> dict[datetime, str]:
    """Choose and label a few dates to mark on a time axis.

    They are New Year's Days, firsts of a month or midnights, or else the ends of a short span.
    Times are as on the wall clock, with no zone.
    """
    if last - first < timedelta(days=4):
        return _ends(first, last)
    return _years(first, last) or _months(first, last) or _days(first, last)


def _ends(first: datetime, last: datetime) -> dict[datetime, str]:
    pattern = "%Y-%m-%d"
    if first.hour or first.minute or first.time() != last.time():
        pattern += " %H:%M:%S" if timedelta() < last - first < timedelta(minutes=2) else " %H:%M"
    return {end: end.strftime(pattern) for end in (first, last)}


def _years(first: datetime, last: datetime) -> dict[datetime, str]:
    years = range(first.year + 1, last.year + 1)
    if len(years) < _FEWEST_STARTS:
        return {}
    step = math.ceil(len(years) / _MOST_YEARS)
    if step > 2:
        step = 5 * math.ceil(step / 5)
    return {_start(year, 1): str(year) for year in years if year % step == 0}


def _months(first: datetime, last: datetime) -> dict[datetime, str]:
    months = range(first.year * 12 + first.month, last.year * 12 + last.month)
    if len(months) < _FEWEST_STARTS:
        return {}
    step = math.ceil(len(months) / _MOST_MONTHS)
    starts = (_start(month // 12, month % 12 + 1) for month in months[::step])
    return {start: start.strftime("%Y-%m") for start in starts}


def _days(first: datetime, last: datetime) -> dict[datetime, str]:
    days = range(first.toordinal() + 1, last.toordinal() + 1)
    starts = map(datetime.fromordinal, days[:: math.ceil(len(days) / _MOST_DAYS)])
    return {start: start.strftime("%Y-%m-%d") for start in starts}


def _start(year: int, month: int) -> datetime:
    return datetime.combine(date(year, month, 1), time())
