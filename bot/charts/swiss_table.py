"""A Swiss event's table of records and tie-breaks, or as much of one as a phone can show."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.charts import lettering
from bot.charts.canvas import MARGIN, RIGHT, TEXT_SIZE, TITLE_HEIGHT, Canvas, Point
from bot.charts.palette import Colour
from bot.charts.place_marks import MARK_WIDTH, draw_mark
from ratings.events.placings import Mark

PLAYERS_DOWN = 16

_HEADING_HEIGHT = 80
_HEADING_LINE = 38
_ROW_HEIGHT = 48
_GAP = 8
_COLUMN_GAP = 16


class SwissRow(NamedTuple):
    """One player's row of a Swiss table."""

    place: int
    name: str
    figures: Sequence[str]
    """The record, then each tie-break."""
    mark: Mark | None = None
    has_left: bool = False


def swiss_table_chart(
    title: str, rows: Sequence[SwissRow], headings: Sequence[str], names: Sequence[str] = ()
) -> str:
    """Draw a Swiss table as SVG. Each figure has a heading, of one or two lines.

    A clipped name is kept distinct from all of `names`.
    """
    canvas, top = Canvas(title), TITLE_HEIGHT + _HEADING_HEIGHT
    middles = [top + _ROW_HEIGHT * (number + 0.5) for number in range(len(rows))]
    right: float = RIGHT
    for column, heading in reversed(list(enumerate(headings))):
        lines, figures = heading.splitlines(), [row.figures[column] for row in rows]
        for above, line in enumerate(reversed(lines)):
            canvas.text(Point(right, top - 24 - above * _HEADING_LINE), line, Colour.MUTED, "end")
        for figure, y in zip(figures, middles, strict=True):
            canvas.text(Point(right, y), figure, Colour.MUTED if column else Colour.ACCENT, "end")
        right -= lettering.widest([*lines, *figures], TEXT_SIZE) + _COLUMN_GAP
    place_left = MARGIN + (MARK_WIDTH + _GAP if any(row.mark for row in rows) else 0)
    place_right = place_left + lettering.widest((str(row.place) for row in rows), TEXT_SIZE)
    name_left = place_right + _COLUMN_GAP
    for row, y in zip(rows, middles, strict=True):
        rule = y - _ROW_HEIGHT / 2
        canvas.line([Point(MARGIN, rule), Point(RIGHT, rule)], Colour.GRID, 2)
        if row.mark:
            draw_mark(canvas, row.mark, Point(MARGIN + MARK_WIDTH / 2, y))
        canvas.text(Point(place_right, y), str(row.place), Colour.MUTED, "end")
        name = lettering.fitted(row.name, TEXT_SIZE, right - name_left, names)
        canvas.text(Point(name_left, y), name, Colour.MUTED if row.has_left else Colour.INK)
    return canvas.svg(top + _ROW_HEIGHT * len(rows) + _GAP)
