from datetime import UTC, datetime
from zoneinfo import ZoneInfo

import pytest

from bot.errors import UserError
from bot.text.dates import parse_moment
from tests.bot.files.files import HEADER, causes, check_message, read, refusal

WRITTEN = {
    "2026-03-14": [
        *("2026/3/14", "2026.03.14", "20260314", "20260314.0", "14/03/2026", "3/14/2026"),
        *("3/14/26", "14 Mar 2026", "14-Mar-26", "March 14th, 2026", "Saturday, 14 March 2026"),
        *("2026年3月14日", "２０２６年３月１４日（土）", "2026年3月14日土曜日", "26年3月14日"),
        *("令和8年3月14日", "R8.3.14", "2026. 3. 14.", "46095", "3/14/2026 12:00 AM"),
    ],
    "2026-03-14 21:30": [
        *("2026-03-14T21:30", "2026-03-14 21:30:00.000Z", "2026-03-15T06:30+0900", "1773523800"),
        *("14.03.2026, 21:30", "3/14/2026 9:30:00 PM", "March 14, 2026 at 9:30pm", "1773523800000"),
        *("2026/03/15 6:30 JST", "2026/03/15 6:30:00 午前 GMT+9", "2026/3/14 16:30 -05:00"),
        *("2026年3月14日 21時30分", "2026/3/14(土) 午後9:30", "46095.8958333333"),
        *("Sat, 14 Mar 2026 21:30:00 GMT", "Sat Mar 14 21:30:00 2026", "2026-03-14t21:30z"),
    ],
    "2025-10-05": ["2025 5 Oct", "2025 Oct 5", "2025 5 October", "Oct 5 2025"],
    "2025-08-01": ["2025 1 August", "2025 Aug 1st"],
    "2025-09-05 21:30": ["2025 5 Sept 21:30", "2025 5 Sept at 21:30", "2025/9/5T21:30"],
    "2026-03-14 21:00": ["2026-03-14 9pm", "2026年3月14日21時"],
    "2026-03-15 01:30": ["2026/3/14 25:30"],
}


@pytest.mark.parametrize(
    ("text", "meant"), [(text, meant) for meant, texts in WRITTEN.items() for text in texts]
)
def test_dates_as_people_write_them(text, meant):
    assert parse_moment(text, UTC) == datetime.fromisoformat(meant).replace(tzinfo=UTC)


@pytest.mark.parametrize(
    "text",
    [
        *("", "soon", "3/14", "March 2026", "14 March", "2026-03", "2026", "2026-02-30", "21:30"),
        *("0001-01-01T00:00+09:00", "9999-12-31", "2026-03-14 21:75", "2026-03-14 21:30 CST"),
        *("03/04/2026", "14/03/26", "14 03 26", "March 14, 2026 21:30 CST", "9" * 500),
    ],
    ids=lambda text: text[:30],
)
def test_an_incomplete_or_ambiguous_date_is_refused(text):
    with pytest.raises(UserError) as raised:
        parse_moment(text, UTC)
    check_message(raised.value)


def test_the_end_of_a_day_applies_only_where_no_time_is_given():
    paris = ZoneInfo("Europe/Paris")
    spring_forward = parse_moment("2026-03-29", paris, end_of_day=True)
    assert str(spring_forward) == "2026-03-29 21:59:59.999999+00:00"
    midnight = parse_moment("2026-03-29 0:00", paris, end_of_day=True)
    assert str(midnight) == "2026-03-28 23:00:00+00:00"


def dated(*dates):
    return HEADER + "".join(f"{date},Aoi,Ren,2,1\n" for date in dates)


@pytest.mark.parametrize(
    ("dates", "first"),
    [
        (("03/04/2026", "2026-01-01", "14/04/2026"), "2026-04-03"),
        (("03/04/2026 10:00", "04/14/2026 10:00"), "2026-03-04"),
        (("3/4/26", "4/14/26"), "2026-03-04"),
        (("03/03/2026", "04/04/2026"), "2026-03-03"),
    ],
)
def test_one_date_settles_the_order_for_the_whole_file(dates, first):
    assert str(read(dated(*dates)).entries[0].played_at.date()) == first


def test_a_short_year_may_come_first():
    file = dated("26/03/01", "26/03/14")
    assert refusal(file).key == "date.which_order"
    assert str(read(file, date_order="ymd").entries[1].played_at.date()) == "2026-03-14"


def test_dates_in_two_orders_are_refused_until_one_is_chosen():
    file = dated("01/02/2026", "14/03/2026", "03/15/2026")
    error = refusal(file)
    assert (error.key, error.values["line1"], error.values["line2"]) == ("date.mixed_orders", 3, 4)
    assert causes(read(file, date_order="dmy")) == [(4, "date.not_dmy", True)]
