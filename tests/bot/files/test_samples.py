import pickle
import subprocess
import sys

import pytest

from bot.files.formats.columns import ROLES
from bot.text.i18n import LANGUAGES, Words
from tests.bot.files.files import SAMPLES, causes, read, refusal, results


def sample(name, **options):
    return read((SAMPLES / name).read_bytes(), **options)


def days(sheet):
    return [entry.played_at.date().isoformat() for entry in sheet.entries]


def test_the_clean_sample_is_read_as_written():
    sheet = sample("clean.csv")
    rows = [
        ",".join((day, *map(str, result)))
        for day, result in zip(days(sheet), results(sheet), strict=True)
    ]
    assert rows == (SAMPLES / "clean.csv").read_text(encoding="utf-8").splitlines()[1:]
    assert [entry.line for entry in sheet.entries] == [2, 3, 4, 5, 6, 7]


@pytest.mark.parametrize(
    ("name", "encoding", "order"),
    [
        ("bracket.csv", "utf-8", "ymd"),
        ("club-log.xlsx", None, "ymd"),
        ("excel-europe.csv", "utf-8", "dmy"),
        ("excel-japan.csv", "cp932", "ymd"),
        ("hiku-format.txt", "utf-8", "dmy"),
    ],
)
def test_other_shapes_give_the_same_matches(name, encoding, order):
    sheet, clean = sample(name), sample("clean.csv")
    assert (results(sheet), days(sheet)) == (results(clean), days(clean))
    assert (sheet.encoding, sheet.date_order) == (encoding, order)


@pytest.mark.parametrize("name", ["winner-loser.csv", "winner-column.csv"])
def test_winners_alone_win_one_nil(name):
    sheet = sample(name)
    winners = [one if score1 else two for one, two, score1, _ in results(sheet)]
    assert winners == ["Aoi", "Aoi", "山田", "山田", "Aoi", "Ren"]
    assert all({entry.score1, entry.score2} == {0, 1} for entry in sheet.entries)
    assert days(sheet) == days(sample("clean.csv"))


def test_a_bracket_names_the_rows_that_cannot_be_rated():
    assert causes(sample("bracket.csv")) == [
        (8, "sheet.row.forfeit", False),
        (9, "sheet.row.unplayed", False),
        (10, "score.too_big", True),
    ]


def test_ambiguous_dates_wait_for_an_order():
    assert refusal((SAMPLES / "ambiguous-dates.csv").read_bytes()).key == "date.which_order"
    assert days(sample("ambiguous-dates.csv", date_order="dmy")) == ["2026-04-03", "2026-04-05"]
    assert days(sample("ambiguous-dates.csv", date_order="mdy")) == ["2026-03-04", "2026-05-04"]


def test_a_sheet_crosses_between_processes_with_its_causes_and_shared_players():
    sheet = sample("bracket.csv")
    copy = pickle.loads(pickle.dumps(sheet))
    assert (copy.entries, causes(copy)) == (sheet.entries, causes(sheet))
    assert copy.entries[0].player1 is copy.entries[1].player2


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_role_has_its_own_label(language):
    assert len({Words(language)(f"sheet.role.{role}") for role in ROLES}) == len(ROLES)


def test_importing_the_reader_loads_no_library():
    code = "import sys, bot.files.reader; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert not {"charset_normalizer", "python_calamine", "dateutil", "numpy"} & set(loaded)
