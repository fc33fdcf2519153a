"""Small result files, and what the reader makes of them. Every player is made up."""

import io
from datetime import UTC, datetime
from pathlib import Path

import openpyxl
import pytest

from bot.errors import UserError
from bot.files.reader import read_sheet
from bot.text.i18n import LANGUAGES, Words

SAMPLES = Path(__file__).parents[2] / "samples"
NOW = datetime(2026, 12, 1, tzinfo=UTC)
HEADER = "date,player1,player2,score1,score2\n"


def read(file, **options):
    return read_sheet(file.encode() if isinstance(file, str) else file, now=NOW, **options)


def results(sheet):
    return [(e.player1.name, e.player2.name, e.score1, e.score2) for e in sheet.entries]


def causes(sheet):
    for row in sheet.left_out:
        check_message(row.cause)
    return [(row.line, row.cause.key, row.bad) for row in sheet.left_out]


def refusal(file, **options):
    with pytest.raises(UserError) as raised:
        read(file, **options)
    check_message(raised.value)
    return raised.value


def check_message(error):
    for language in LANGUAGES:
        assert 0 < len(error.note.worded(Words(language))) < 500


def workbook(**sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for name, cells in sheets.items():
        sheet = book.create_sheet(name)
        sheet.sheet_state = "hidden" if name == "hidden" else "visible"
        for row in cells:
            sheet.append(row)
    data = io.BytesIO()
    book.save(data)
    return data.getvalue()
