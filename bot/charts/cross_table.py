"""A league's cross table (星取表), or up to eight of its columns."""

from typing import Literal, NamedTuple

from bot.charts import lettering
from bot.charts.canvas import MARGIN, RIGHT, TEXT_SIZE, TITLE_HEIGHT, Area, Canvas, Point
from bot.charts.palette import Colour

_HEADING_HEIGHT = 44
_ROW_HEIGHT = 72
_SMALL_SIZE = 24
_LINE_OFFSET = 15
_GAP = 10
_CELL_INSET = 2
_NARROWEST_CELL = 56
# Holds 30-25 on one line.
_CROWDED_CELL = 68
_WIDEST_CELL = 124
_WIDEST_HEADING = 96
_NAME_ROOM = 250
_MARK_RADIUS = 9


class Cell(NamedTuple):
    """One player's result against one opponent in a cross table."""

    text: str
    """Such as "30-25" or "FF", and empty if unplayed."""
    outcome: Literal["win", "loss", "none", "self"]


class TableRow(NamedTuple):
    """One player's row of a cross table."""

    number: int
    name: str
    cells: list[Cell]
    record: str
    difference: str


class _Layout(NamedTuple):
    """Where the columns are, in pixels from the card's left edge."""

    number_right: float
    name_left: float
    cells_left: float
    cell_width: float
    record_middle: float
    size: int

    def cell(self, column: int, top: float, height: float) -> Area:
        return Area(self.cells_left + column * self.cell_width, top, self.cell_width, height)


def cross_table_chart(
    title: str,
    opponents: list[int],
    rows: list[TableRow],
    record_heading: str,
    difference_heading: str,
) -> str:
    """Draw a cross table as SVG, with a column for each of `opponents`: ○ a win, and ● a loss."""
    record_heading = lettering.fitted(record_heading, _SMALL_SIZE, _WIDEST_HEADING)
    difference_heading = lettering.fitted(difference_heading, _SMALL_SIZE, _WIDEST_HEADING)
    layout = _lay_out(len(opponents), rows, record_heading, difference_heading)

    canvas = Canvas(title)
    y = TITLE_HEIGHT + _HEADING_HEIGHT / 2
    for column, opponent in enumerate(opponents):
        heading = layout.cell(column, TITLE_HEIGHT, _HEADING_HEIGHT)
        canvas.text(heading.centre, str(opponent), Colour.MUTED, "middle")
    canvas.text(Point(layout.record_middle, y), record_heading, Colour.MUTED, "middle", _SMALL_SIZE)
    canvas.text(Point(RIGHT, y), difference_heading, Colour.MUTED, "end", _SMALL_SIZE)
    top = TITLE_HEIGHT + _HEADING_HEIGHT
    for row in rows:
        _draw_row(canvas, row, layout, top)
        top += _ROW_HEIGHT
    return canvas.svg(top + MARGIN)


def _lay_out(
    columns: int, rows: list[TableRow], record_heading: str, difference_heading: str
) -> _Layout:
    """Work out the columns' widths. Totals take what they need; names and cells share the rest."""
    size = TEXT_SIZE if columns <= 6 else _SMALL_SIZE

    def widest(texts: list[str], heading: str = "") -> float:
        return max(
            [lettering.width(heading, _SMALL_SIZE)] + [lettering.width(t, size) for t in texts]
        )

    number_right = MARGIN + widest([str(row.number) for row in rows])
    name_left = number_right + _GAP
    record_width = widest([row.record for row in rows], record_heading) + 2 * _GAP
    difference_width = widest([row.difference for row in rows], difference_heading) + _GAP / 2
    cells_right = round(RIGHT - difference_width - record_width)
    name_width = min(widest([row.name for row in rows]), _NAME_ROOM) + _GAP + 1
    share = (cells_right - name_left - name_width) // max(columns, 1)
    scores = widest([cell.text for row in rows for cell in row.cells]) + 2 * _GAP
    cell_width = min(max(share, _NARROWEST_CELL, min(round(scores), _CROWDED_CELL)), _WIDEST_CELL)
    return _Layout(
        number_right=number_right,
        name_left=name_left,
        cells_left=cells_right - columns * cell_width,
        cell_width=cell_width,
        record_middle=cells_right + record_width / 2,
        size=size,
    )


def _draw_row(canvas: Canvas, row: TableRow, layout: _Layout, top: float) -> None:
    y, size = top + _ROW_HEIGHT / 2, layout.size
    canvas.line([Point(MARGIN, top), Point(RIGHT, top)], Colour.PANEL, 2)
    canvas.text(Point(layout.number_right, y), str(row.number), Colour.MUTED, "end", size)
    lines = lettering.wrapped(row.name, size, layout.cells_left - _GAP - layout.name_left)
    for number, line in enumerate(lines):
        drop = (2 * number + 1 - len(lines)) * _LINE_OFFSET
        canvas.text(Point(layout.name_left, y + drop), line, size=size)
    for column, cell in enumerate(row.cells):
        _draw_cell(canvas, cell, layout.cell(column, top, _ROW_HEIGHT).inset(_CELL_INSET), size)
    canvas.text(Point(layout.record_middle, y), row.record, Colour.ACCENT, "middle", size)
    canvas.text(Point(RIGHT, y), row.difference, Colour.INK, "end", size)


def _draw_cell(canvas: Canvas, cell: Cell, area: Area, size: int) -> None:
    if cell.outcome == "self":
        canvas.line([Point(area.left, area.top), Point(area.right, area.bottom)], Colour.GRID, 2)
        return
    won = cell.outcome == "win"
    canvas.box(area, Colour.BAND if won else Colour.PANEL, radius=6)
    ink = Colour.INK if won else Colour.MUTED
    centre = area.centre
    upper, lower = centre.y - _LINE_OFFSET, centre.y + _LINE_OFFSET
    if lettering.width(cell.text, size) > area.width - _GAP:
        size = _SMALL_SIZE
    own, dash, other = cell.text.partition("-")
    if dash and lettering.width(cell.text, size) > area.width:
        # Such as 999-998, which takes two lines because smaller figures could not be read.
        mark = Point(area.left + _MARK_RADIUS + 3, upper)
        canvas.text(Point(area.right - 1, upper), own, ink, "end", size)
        canvas.text(Point(area.right - 1, lower), dash + other, ink, "end", size)
    else:
        mark = Point(centre.x, upper if cell.text else centre.y)
        at = centre if cell.outcome == "none" else Point(centre.x, lower)
        canvas.text(at, lettering.fitted(cell.text, size, area.width), ink, "middle", size)
    if won:
        canvas.ring(mark, _MARK_RADIUS - 1, ink, 3)
    elif cell.outcome == "loss":
        canvas.dot(mark, _MARK_RADIUS, ink)
