"""Times to come, as organisers type them."""

from datetime import datetime
from zoneinfo import ZoneInfo

import pytest

from bot.errors import UserError
from bot.text import upcoming

TOKYO, NEW_YORK = ZoneInfo("Asia/Tokyo"), ZoneInfo("America/New_York")
WEDNESDAY = "2027-01-06 18:00"


def read(typed: str, now: str = WEDNESDAY, zone: ZoneInfo = TOKYO, **how: bool) -> str:
    moment = upcoming.parse(typed, zone, datetime.fromisoformat(now).replace(tzinfo=zone), **how)
    return f"{moment.astimezone(zone):%Y-%m-%d %H:%M}"


def refusal(typed: str, now: str = WEDNESDAY, zone: ZoneInfo = TOKYO, **how: bool) -> str:
    with pytest.raises(UserError) as caught:
        read(typed, now, zone, **how)
    return caught.value.key


@pytest.mark.parametrize(
    "typed",
    [
        *("2027-01-08 21:00", "2027-01-08T12:00Z", "2027/1/8 21時", "Jan 8 9pm", "8th Jan, 21:00"),
        *("Fri 21:00", "friday 9pm", "Friday at 9 PM", "9pm on Friday", "this fri 21h"),
        *("金 21時", "金曜日の夜9時から", "金曜２１：００〜", "1月8日 21時", "1/8(金) 21:00"),
        *("Fri 1/8 21:00", "Fri 8/1 21:00", "あさって 午後9時", "明後日21時", "Fri 7am EST"),
        *("<t:1799409600:F>", "<t:1799409600>", "Fri 7:00 UTC-5", "2027-01-08 07:00-05:00"),
    ],
)
def test_ways_to_write_friday_at_nine(typed):
    assert read(typed) == "2027-01-08 21:00"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("金曜21時半", "2027-01-08 21:30"),
        ("fri 9.30pm", "2027-01-08 21:30"),
        ("tomorrow 20:00", "2027-01-07 20:00"),
        ("明日 20時", "2027-01-07 20:00"),
        ("tomorrow noon", "2027-01-07 12:00"),
        ("21:00", "2027-01-06 21:00"),
        ("tonight 9:00", "2027-01-06 21:00"),
        ("今夜9時", "2027-01-06 21:00"),
        ("17:00", "2027-01-07 17:00"),
        ("25:00", "2027-01-07 01:00"),
        ("Fri 25:00", "2027-01-09 01:00"),
        ("Wed 21:00", "2027-01-06 21:00"),
        ("Wednesday 18:00", "2027-01-13 18:00"),
        ("日 21時", "2027-01-10 21:00"),
        ("月曜 21時", "2027-01-11 21:00"),
        ("来週の金曜 21時", "2027-01-15 21:00"),
        ("next Tuesday 21:00", "2027-01-12 21:00"),
        ("1/15 21:00", "2027-01-15 21:00"),
        ("15/1 21:00", "2027-01-15 21:00"),
        ("2/2 21:00", "2027-02-02 21:00"),
    ],
)
def test_the_next_such_time_is_meant(typed, meant):
    assert read(typed) == meant


@pytest.mark.parametrize(
    ("typed", "key"),
    [
        *((day, "time.no_time") for day in ("Friday", "明日", "2027-01-08", "1/15")),
        *((past, "time.past") for past in ("today 17:00", "Jan 5 21:00", "12/25 21:00", "<t:0>")),
        *((far, "time.too_far") for far in ("2028-02-01 21:00", "<t:99999999999>")),
        *((two, "date.ambiguous") for two in ("1/8 21:00", "1/8/2027 21:00", "next Fri 21:00")),
        ("Sat 2027-01-08 21:00", "time.wrong_weekday"),
        *((bad, "time.unreadable") for bad in ("soon", " ", "Fri 21", "2/30 21:00", "21:75")),
        *((bad, "time.unreadable") for bad in ("Fri 10:00-12:00", "Fri Sat 21:00", "21am")),
        *((bad, "time.unreadable") for bad in ("tonight 1:00", "month 21:00", "x" * 100)),
        ("Fri 08:00-09:00", "time.unreadable"),
    ],
)
def test_a_refusal_names_its_cause(typed, key):
    assert refusal(typed) == key


def test_japanese_has_the_month_first():
    assert read("1/8 21:00", month_first=True) == "2027-01-08 21:00"


def test_a_date_with_no_year_may_be_next_years():
    assert read("Jan 8 21:00", "2026-12-20 12:00") == "2027-01-08 21:00"


def test_after_midnight_a_late_hour_belongs_to_the_evening_before():
    assert read("25:00", "2027-01-09 00:30") == "2027-01-09 01:00"
    assert read("金 25時", "2027-01-09 00:30") == "2027-01-09 01:00"


def test_a_deadline_with_no_time_is_the_end_of_its_day():
    assert read("Wed", end_of_day=True) == "2027-01-06 23:59"
    assert read("1月31日まで", end_of_day=True) == "2027-01-31 23:59"
    assert read("Fri 21:00", end_of_day=True) == "2027-01-08 21:00"
    assert refusal("2027-01-05", end_of_day=True) == "time.past"


def test_the_wall_clock_holds_across_daylight_saving():
    spring, autumn = "2027-03-12 12:00", "2027-11-05 12:00"
    assert read("Sun 21:00", spring, NEW_YORK) == "2027-03-14 21:00"
    assert read("Sat 28:00", spring, NEW_YORK) == "2027-03-14 04:00"
    assert read("Sun", autumn, NEW_YORK, end_of_day=True) == "2027-11-07 23:59"
    assert refusal("Sun 2:30", spring, NEW_YORK) == "time.skipped"
    assert refusal("Sun 1:30", autumn, NEW_YORK) == "time.repeated"
    assert read("2027-11-07 01:30-05:00", autumn, NEW_YORK) == "2027-11-07 01:30"
