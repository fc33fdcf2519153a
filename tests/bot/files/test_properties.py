import csv
import io
from datetime import UTC, date, datetime
from zoneinfo import ZoneInfo

from hypothesis import given, settings
from hypothesis import strategies as st

from bot.errors import UserError
from bot.files.entries import Entrant, Entry
from bot.files.export import matches_csv
from bot.text.names import name_key
from tests.bot.files.files import HEADER, SAMPLES, causes, check_message, read, results

seeded = settings(derandomize=True, deadline=None, max_examples=120, database=None)

letters = st.characters(categories=["L", "N", "P", "S"]) | st.sampled_from("'\"=-,;01 ")
names = st.text(letters, min_size=1, max_size=8).map(str.strip).filter(name_key)
scores = st.tuples(st.integers(0, 999), st.integers(0, 999)).filter(any)
moments = st.datetimes(
    datetime.fromisoformat("1880-01-01"),
    datetime.fromisoformat("2026-11-01"),
    timezones=st.just(UTC),
)
zones = st.sampled_from(["UTC", "Asia/Tokyo", "America/St_Johns", "Europe/Paris"]).map(ZoneInfo)


@st.composite
def histories(draw):
    accounts = st.lists(st.integers(1, 2**63 - 1), min_size=4, max_size=4, unique=True)
    four = st.lists(names, min_size=4, max_size=4, unique_by=name_key)
    players = [
        Entrant(name, name_key(name), draw(st.sampled_from([account, None])))
        for name, account in zip(draw(four), draw(accounts), strict=True)
    ]
    matches = st.tuples(moments, st.permutations(players), scores, st.sampled_from([1, 2]))
    return [
        Entry(line, at, at, one, two, *score, first_to)
        for line, (at, (one, two, *_), score, first_to) in enumerate(
            draw(st.lists(matches, min_size=1, max_size=5)), 2
        )
    ]


@seeded
@given(histories(), zones, zones)
def test_an_export_comes_back_whole_in_any_zone(history, zone, other_zone):
    assert read(matches_csv(history, zone, None), zone=other_zone).entries == history


@seeded
@given(
    matches=st.lists(st.tuples(st.dates(date(2000, 1, 1), date(2026, 1, 1)), scores), max_size=4),
    columns=st.permutations(range(6)),
    date_style=st.sampled_from(["%Y-%m-%d", "%d.%m.%Y", "%m/%d/%Y", "%Y/%m/%d", "%b %d, %Y"]),
    separator=st.sampled_from(",;\t"),
    line_end=st.sampled_from(["\n", "\r\n", "\r"]),
    quoting=st.sampled_from([csv.QUOTE_ALL, csv.QUOTE_MINIMAL]),
    encoding=st.sampled_from(["utf-8", "utf-8-sig", "utf-16"]),
    title=st.sampled_from(["", "sep=;\n", "Spring, 2026; results\n\n", "Date,today\n"]),
)
def test_the_way_a_table_is_saved_changes_nothing(
    matches, columns, date_style, separator, line_end, quoting, encoding, title
):
    matches = [*matches, (date(2026, 3, 14), (2, 1))]
    rows = [["Date", "Player 1", "Player 2", "Score 1", "Score 2", "Notes"]]
    rows += [[f"{day:{date_style}}", "A, B", "ゆうた", *score, "a;b"] for day, score in matches]
    text = io.StringIO(newline="")
    writer = csv.writer(text, delimiter=separator, lineterminator=line_end, quoting=quoting)
    writer.writerows([row[column] for column in columns] for row in rows)
    sheet = read((title + text.getvalue()).encode(encoding))
    assert results(sheet) == [("A, B", "ゆうた", *score) for _, score in matches]
    assert [entry.played_at.date() for entry in sheet.entries] == [day for day, _ in matches]


cells = st.sampled_from(["2026-03-01", "Aoi", "Ren", "2", "0"]) | st.text("0129-/:. tpm年e+²٣")


@seeded
@given(st.lists(st.lists(cells, min_size=4, max_size=6), max_size=6))
def test_every_row_is_either_a_match_or_listed(rows):
    sound = [["2026-03-01", "Aoi", "2", "1"]] * 7
    lines = [",".join([*row[:2], "Mio", *row[2:]]) for row in sound + rows]
    sheet = read(HEADER + "\n".join(lines), date_order="dmy")
    seen = [entry.line for entry in sheet.entries] + [line for line, _, _ in causes(sheet)]
    assert sorted(seen) == list(range(2, len(lines) + 2))


@seeded
@given(st.sampled_from(sorted(SAMPLES.glob("*-*"))), st.floats(0, 1), st.binary(max_size=4))
def test_a_damaged_file_gives_matches_or_a_message(path, where, noise):
    data = path.read_bytes()
    at = int(where * len(data))
    try:
        sheet = read(data[:at] + noise + data[at + len(noise) :])
    except UserError as error:
        check_message(error)
    else:
        assert sheet.entries or causes(sheet)
