"""Excel and OpenDocument workbooks."""

import marshal
from collections.abc import Iterator
from functools import partial

from bot.errors import UserError
from bot.files.formats.cells import PackedRow, load_cells
from bot.files.formats.grids import Grid, Row
from bot.files.limits import MAX_WORKBOOK_MEGABYTES, MAX_WORKBOOK_SECONDS
from bot.processes.confined import OverLimitError, run_confined


def workbook_grids(data: bytes) -> dict[str, Grid]:
    """Load each visible sheet that is not empty, by its name."""
    return {name: partial(_rows, rows) for name, rows in _visible_sheets(data).items() if rows}


def _visible_sheets(data: bytes) -> dict[str, list[PackedRow]]:
    """Load the visible sheets in a confined process.

    A sheet loads as a full rectangle, so one stray cell far away could take gigabytes.
    """
    try:
        return run_confined(
            partial(load_cells, data),
            megabytes=MAX_WORKBOOK_MEGABYTES,
            seconds=MAX_WORKBOOK_SECONDS,
        )
    except OverLimitError:
        raise UserError("sheet.too_heavy") from None


def _rows(sheet: list[PackedRow]) -> Iterator[Row]:
    return map(marshal.loads, sheet)
