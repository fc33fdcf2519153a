"""Times still to come, as people type them: `Fri 21:00`, `明日 20時`, `1/8 9pm`."""

import re
from datetime import UTC, date, datetime, time, timedelta, tzinfo

from bot.errors import UserError
from bot.text import dates
from bot.text.names import name_key

_DAY = timedelta(days=1)
_YEAR = timedelta(days=366)
# A date with no year that passed this lately is a slip, and does not mean next year's.
_LATELY = timedelta(days=31)

_TIMESTAMP = re.compile(r"<t:([0-9]{1,11})(?::[a-z])?>")
_PLAINER = (
    (r"^(?:on|at|by|from|until) | ?(?:から|まで|開始|[~〜])$", ""),
    (r"時半", "時30分"),
    (r"(?<=\d)h(\d\d)?\b", r"時\1"),
    (r"(?<![\d./])(\d\d?)\.(\d\d)(?= ?[ap]\.?m)", r"\1:\2"),
    (r"\bnoon\b|正午", "12:00"),
    (r"\bmidnight\b", "24:00"),
    (r"今夜|今晩", "今日夜"),
    (r"(?:夜|夕方)の? ?(?=(?:[4-9]|1[01])[時:])", "午後"),
    (r"(?:夜|夕方)の? ?(?=(?:1[6-9]|2\d)[時:])|朝の? ?(?=\d)", " "),
    (r"\btonight(?: at)? ((?:[4-9]|1[01]):\d\d)$", r"today \1pm"),
    (r"\btonight(?=(?: at)? (?:(?:1[6-9]|2\d)[時:]|.*p\.?m)|$)", "today"),
    (r"の|(?<![a-z])(?:at|on)(?![a-z])|[@,、]", " "),
)
_DAYS_AHEAD = {
    **dict.fromkeys(("yesterday", "昨日"), -1),
    **dict.fromkeys(("today", "今日", "本日", "きょう"), 0),
    **dict.fromkeys(("tomorrow", "明日", "あした", "あす"), 1),
    **dict.fromkeys(("明後日", "あさって"), 2),
}
_ENGLISH_DAYS = ("mon", "tue", "wed", "thu", "fri", "sat", "sun")
_JAPANESE_DAYS = "月火水木金土日"
_WEEKDAY = re.compile(
    rf"""\(?(?: (?<![a-z])(?P<english>{"|".join(_ENGLISH_DAYS)})(?:s|rs?|nes|ur)?(?:day)?\b\.?
    | (?P<japanese>[火水木金土]|[月日](?=曜)|(?<![\d昨今本明後])[月日])(?:曜日?)? )\)?""",
    re.VERBOSE,
)


def parse(
    typed: str, zone: tzinfo, now: datetime, *, end_of_day: bool = False, month_first: bool = False
) -> datetime:
    """Read a time within the coming year into UTC.

    A day with no time is refused, unless `end_of_day`. `1/8` is refused, unless `month_first`
    or a weekday beside it tells which number is the month.
    """
    if stamp := _TIMESTAMP.fullmatch(name_key(typed)):
        moment = datetime.fromtimestamp(int(stamp[1]), UTC)
    else:
        moment = _written(typed, zone, now, end_of_day, month_first)
    if moment <= now:
        raise UserError("time.past", text=typed, now=f"{now.astimezone(zone):%Y-%m-%d %H:%M}")
    if moment > now + _YEAR:
        raise UserError("time.too_far", text=typed)
    return moment


def _written(
    typed: str, zone: tzinfo, now: datetime, end_of_day: bool, month_first: bool
) -> datetime:
    text = name_key(typed)
    for pattern, plainer in _PLAINER:
        text = re.sub(pattern, plainer, text)
    written = dates.day_and_time(text)
    if not written:
        raise UserError("time.unreadable", text=typed)
    day_text, clock, offset = written
    zone = offset or zone
    local_now = now.astimezone(zone).replace(tzinfo=None)
    since_midnight = _DAY if clock is None else clock
    # At half past midnight, 25:00 is still yesterday's.
    first_day = (local_now - since_midnight).date() + _DAY
    days = _days(typed, day_text, local_now.date(), first_day, month_first)
    if clock is None and not end_of_day:
        raise UserError("time.no_time", text=typed)
    if len(days) > 1:
        raise UserError("date.ambiguous", text=typed, choices=" / ".join(map(str, sorted(days))))
    local = datetime.combine(days.pop(), time(), zone) + since_midnight
    if clock is None:
        return local.astimezone(UTC) - timedelta(seconds=1)
    _refuse_clock_change(local)
    return local.astimezone(UTC)


def _days(typed: str, text: str, today: date, first_day: date, month_first: bool) -> set[date]:
    """List the days that `text` may mean. `first_day` is the first on which the time is to come."""
    weekday = None
    if named := _WEEKDAY.search(text):
        weekday = _weekday(named)
        text = text.replace(named[0], " ", 1).strip()
    if weekday is not None and (days := _days_of_week(text, weekday, today, first_day)):
        return days
    if not text:
        return {first_day}
    if text in _DAYS_AHEAD:
        days = {today + _DAYS_AHEAD[text] * _DAY}
    else:
        days = _dates(text, today, month_first)
    if not days:
        raise UserError("time.unreadable", text=typed)
    if fitting := {day for day in days if weekday in (None, day.weekday())}:
        return fitting
    raise UserError("time.wrong_weekday", text=typed)


def _weekday(named: re.Match[str]) -> int:
    if named["english"]:
        return _ENGLISH_DAYS.index(named["english"])
    return _JAPANESE_DAYS.index(named["japanese"])


def _days_of_week(which: str, weekday: int, today: date, first_day: date) -> set[date]:
    """List what a weekday may mean after a word such as "next". Empty after any other text."""

    def on_or_after(day: date) -> date:
        return day + (weekday - day.weekday()) % 7 * _DAY

    next_monday = today + (7 - today.weekday()) * _DAY
    next_sunday = today + (7 - today.isoweekday() % 7) * _DAY
    match which:
        case "" | "every" | "毎週" | "今度" | "次":
            return {on_or_after(first_day)}
        case "this" | "今週":
            return {on_or_after(min(today, first_day))}
        case "next":
            return {on_or_after(today + _DAY), on_or_after(next_monday)}
        case "来週" | "next week":
            return {on_or_after(next_monday), on_or_after(next_sunday)}
    return set()


def _dates(text: str, today: date, month_first: bool) -> set[date]:
    """List the readings of a calendar date, giving it the coming year if it has none."""
    if dated := dates.readings(text):
        days = {moment.date() for moment in dated.values()}
        return {day for day in days if abs(day - today) <= _YEAR} or set(sorted(days)[-1:])
    by_order: dict[str, date] = {}
    for year in (today.year - 1, today.year, today.year + 1):
        for order, moment in dates.readings(dates.with_year(text, str(year))).items():
            if moment.date() >= today - _LATELY:
                by_order.setdefault(order, moment.date())
    if month_first and "mdy" in by_order:
        return {by_order["mdy"]}
    return set(by_order.values())


def _refuse_clock_change(local: datetime) -> None:
    """Refuse a time that daylight saving skips or repeats."""
    first, second = local.astimezone(UTC), local.replace(fold=1).astimezone(UTC)
    shown = f"{local:%Y-%m-%d %H:%M}"
    if first > second:
        raise UserError("time.skipped", time=shown)
    if first < second:
        one, other = (local.replace(fold=fold).isoformat(" ", "minutes") for fold in (0, 1))
        raise UserError("time.repeated", time=shown, first=one, second=other)
