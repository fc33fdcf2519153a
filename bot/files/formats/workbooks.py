"""Excel and OpenDocument workbooks."""

import marshal
from collections.abc import Iterator
from functools import partial
from itertools import starmap

from bot.errors import UserError
from bot.files.formats.cells import PackedRow, load_cells
from bot.files.formats.confined import OverLimitError, run_confined
from bot.files.formats.tables import Row, likeliest_header, likeness, table_source
from bot.files.limits import MAX_WORKBOOK_MEMORY, MAX_WORKBOOK_SECONDS, excerpt
from bot.files.records import Source


def workbook_source(data: bytes) -> Source:
    """Open the one visible sheet that holds results."""
    sheets = _visible_sheets(data)
    headers = {name: likeliest_header(_rows(sheet)) for name, sheet in sheets.items()}
    sources, problems = {}, []
    for name in sorted(sheets, key=lambda name: likeness(headers[name]), reverse=True):
        try:
            source = table_source(partial(_rows, sheets[name]), headers[name].row)
        except UserError as problem:
            problems.append(problem)
        else:
            if any(source.records()):
                sources[name] = source
    if len(sources) > 1:
        raise UserError("sheet.several_sheets", names=excerpt(", ".join(sources), 200))
    if not sources:
        raise problems[0] if problems else UserError("sheet.empty")
    [only] = sources.values()
    return only


def _visible_sheets(data: bytes) -> dict[str, list[PackedRow]]:
    """Load the visible sheets in a confined process.

    A sheet loads as a full rectangle, so one stray cell far away could take gigabytes.
    """
    try:
        return run_confined(
            partial(load_cells, data), memory=MAX_WORKBOOK_MEMORY, seconds=MAX_WORKBOOK_SECONDS
        )
    except OverLimitError:
        raise UserError("sheet.too_heavy") from None


def _rows(sheet: list[PackedRow]) -> Iterator[Row]:
    return starmap(Row, map(marshal.loads, sheet))
