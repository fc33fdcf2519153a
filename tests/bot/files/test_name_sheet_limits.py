"""A sheet of names is held to the limits of any other file."""

import pytest

from bot.errors import UserError
from bot.files.limits import MAX_LINES, MAX_ROW_LENGTH
from bot.files.name_sheet import read_names
from tests.bot.files.files import SAMPLES

TOP = b"name,discord_id\nAoi,123456789012345678\n"


def refusal(data):
    with pytest.raises(UserError) as raised:
        read_names(data, "utf-8")
    return raised.value


def test_too_many_lines_are_refused_even_if_blank():
    assert refusal(TOP + b"\n" * MAX_LINES).key == "file_limit.lines"


def test_too_long_a_row_is_refused():
    error = refusal(TOP + b",;\t" * (MAX_ROW_LENGTH // 2))
    assert (error.key, error.values["line"]) == ("file_limit.row", 3)


def test_an_unclosed_quote_is_reported_where_it_opens():
    error = refusal(TOP + b'"Ren,223456789012345678\nMio,323456789012345678\n')
    assert (error.key, error.values["line"]) == ("sheet.bad_quotes", 3)


def test_a_workbook_with_a_stray_cell_far_away_is_refused():
    assert refusal((SAMPLES / "cases/thin-prefixed.xlsx").read_bytes()).key == "sheet.too_heavy"
