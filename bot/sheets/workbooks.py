"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Iterator
from functools import partial

from python_calamine import CalamineError, CalamineSheet, CalamineWorkbook, SheetVisibleEnum

from bot.errors import UserError
from bot.sheets.limits import excerpt
from bot.sheets.records import Source
from bot.sheets.tables import Row, likeliest_header, likeness, table_source


def workbook_source(data: bytes) -> Source:
    """The one visible sheet that holds results."""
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
    return sources.popitem()[1]


def _visible_sheets(data: bytes) -> dict[str, CalamineSheet]:
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
        names = [
            tab.name for tab in book.sheets_metadata if tab.visible == SheetVisibleEnum.Visible
        ]
        return {name: book.get_sheet_by_name(name, load_merged_cells=False) for name in names}
    except CalamineError:
        raise UserError("sheet.damaged") from None


def _rows(sheet: CalamineSheet) -> Iterator[Row]:
    for line, cells in enumerate(sheet.iter_rows() if sheet.start else (), 1):
        if any(cells):
            yield Row(line, [_text(cell) for cell in cells])


def _text(cell: object) -> str:
    """Every number is stored as a float, the name 428 too."""
    return str(cell).removesuffix(".0") if isinstance(cell, float) else str(cell)
