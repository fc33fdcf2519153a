import codecs
from datetime import UTC

import pytest

from bot.files.entries import Entrant, Entry
from bot.files.export import matches_csv, table_csv, zipped
from bot.text.names import name_key
from tests.bot.files.files import NOW, causes, read

REN = Entrant("Ren", "ren", None)
ID = 123456789012345678


def match(one, two=REN):
    return Entry(0, NOW, NOW, one, two, 2, 1, 2)


@pytest.mark.parametrize(
    "name",
    [
        *("=1+1", "+x", "-x", "@x", "＝x", "'=x", "007", "1e5", "2-1", "1.50", "Mar 1", "3月1日"),
        *("TRUE", "#N/A", "１２３", "1234567890123456"),
    ],
)
def test_a_name_that_a_spreadsheet_would_change_is_guarded_and_comes_back(name):
    assert table_csv(["player"], [[name]]).decode().split("\r\n")[1] == f"'{name}"
    exported = matches_csv([match(Entrant(name, name_key(name)))], UTC, None)
    assert f",'{name},".encode() in exported
    assert read(exported).entries[0].player1.name == name


@pytest.mark.parametrize("cell", ["Aoi", "428", "'x", "May", "p13", "marc1", -12.5])
def test_other_cells_are_written_as_they_are(cell):
    assert table_csv(["a"], [[cell]]) == codecs.BOM_UTF8 + f"a\r\n{cell}\r\n".encode()


def test_accounts_keep_namesakes_apart_and_a_renamed_member_whole():
    one, other = REN._replace(account=ID), REN._replace(account=ID + 1)
    matches = [match(one, other), match(one), match(Entrant("Mio", "mio", ID))]
    sheet = read(matches_csv(matches, UTC, None))
    assert [(e.player1, e.player2) for e in sheet.entries] == [(one, other), (one, REN), (one, REN)]


def test_an_id_that_a_spreadsheet_rounded_is_a_bad_row():
    exported = matches_csv([match(Entrant("Aoi", "aoi", ID))], UTC, None)
    rounded = exported.replace(f"<@{ID}>".encode(), b"1.23457E+17")
    assert causes(read(rounded)) == [(2, "sheet.row.bad_account", True)]


def test_a_compressed_export_carries_its_setup_once():
    setup = '{"seasons": ["春, \\"26\\""]}'
    exported = matches_csv([match(Entrant("Aoi", "aoi"))] * 2, UTC, setup)
    sheet = read(zipped({"standings.csv": b"rank", "matches.csv": exported}))
    assert (sheet.setup, len(sheet.entries), exported.count(b"seasons")) == (setup, 2, 1)
