"""Finding the table among a sheet's rows, below any titles, and sorting its cells by meaning."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import dropwhile, islice
from operator import itemgetter
from typing import NamedTuple

from bot.errors import UserError
from bot.files.entries import LeftOut
from bot.files.formats.columns import Columns, find_columns, known_headers
from bot.files.limits import excerpt
from bot.files.records import Record, Source

MAX_TITLE_ROWS = 50
_MAX_COLUMNS = 200
# In a table of winners and losers, the winner is player 1.
_STAND_INS = {
    "player1": "winner",
    "player2": "loser",
    "score1": "winner_score",
    "score2": "loser_score",
}


class Row(NamedTuple):
    line: int
    cells: list[str]


class Header(NamedTuple):
    """The row that looks most like a header; `known` counts the column names recognised in it."""

    known: int
    row: Row


def likeliest_header(rows: Iterable[Row]) -> Header:
    """Pick the row near the top that looks most like a header."""
    filled = (row for row in rows if any(map(str.strip, row.cells)))
    top = islice(filled, MAX_TITLE_ROWS)
    headers = (Header(known_headers(row.cells[:_MAX_COLUMNS]), row) for row in top)
    return max(headers, key=likeness, default=Header(0, Row(0, [])))


def likeness(header: Header) -> tuple[int, int]:
    """Score a possible header: by the column names known in it, then by its filled cells."""
    return header.known, sum(map(bool, header.row.cells))


def table_source(rows: Callable[[], Iterator[Row]], header: Row) -> Source:
    """Open the rows below `header` as a source of records."""
    if not header.cells:
        raise UserError("sheet.empty")
    columns = find_columns(header.cells[:_MAX_COLUMNS])
    titles = {role: excerpt(header.cells[index]) for role, index in columns.items()}
    return Source(partial(_records, rows, header, columns), titles)


def _records(
    rows: Callable[[], Iterator[Row]], header: Row, columns: Columns
) -> Iterator[Record | LeftOut]:
    width, pick = len(header.cells), _picker(columns)
    padding = [""] * (max(columns.values()) + 1)
    for line, cells in dropwhile(lambda row: row.line <= header.line, rows()):
        # Files that were joined end to end repeat their header.
        if cells == header.cells or not any(map(str.strip, cells)):
            continue
        if len(cells) > width and any(map(str.strip, cells[width:])):
            yield LeftOut(line, UserError("sheet.row.too_wide"), bad=True)
        else:
            yield Record(line, *pick(cells + padding))


def _picker(columns: Columns) -> Callable[[list[str]], tuple[str, ...]]:
    """Pick a record's fields from a row. An absent one is the row's last cell, which is blank."""
    stand_ins = {field: columns[role] for field, role in _STAND_INS.items() if role in columns}
    indexes = stand_ins | columns
    return itemgetter(*(indexes.get(field, -1) for field in Record._fields if field != "line"))
