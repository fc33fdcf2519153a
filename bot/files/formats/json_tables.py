"""JSON that is a list of flat objects, as a table whose header is their keys."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

from bot.errors import UserError
from bot.files.formats.grids import MAX_COLUMNS, Grid, Header, Row
from bot.files.formats.headers import known_headers
from bot.files.limits import MAX_CELLS


def flat_rows(document: object) -> list[dict[str, Any]]:
    """Find the flat objects that a document lists, bare or as in `{"games": [...]}`."""
    if isinstance(document, dict):
        lists = [value for value in document.values() if isinstance(value, list)]
        document = lists[0] if len(lists) == 1 else None
    return document if isinstance(document, list) and all(map(_is_flat, document)) else []


def as_table(rows: list[dict[str, Any]]) -> tuple[Grid, Header]:
    """Lay objects out as a table. A row's line is its place in the list."""
    titles = list(islice(dict.fromkeys(key for row in rows for key in row), MAX_COLUMNS))
    if len(titles) * len(rows) > MAX_CELLS:
        raise UserError("sheet.json.too_many")

    def grid() -> Iterator[Row]:
        for line, row in enumerate(rows, 1):
            yield line, ["" if value is None else str(value) for value in map(row.get, titles)]

    return grid, Header(known_headers(titles), 0, titles)


def _is_flat(row: object) -> bool:
    return isinstance(row, dict) and not any(isinstance(it, list | dict) for it in row.values())
