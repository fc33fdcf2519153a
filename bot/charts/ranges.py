"""The bar chart of the top of a World Ranking, with each player's rating and its bounds."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from bot.charts import lettering
from bot.charts.canvas import MARGIN, RIGHT, TEXT_SIZE, Area, Canvas, Point
from bot.charts.palette import Colour
from bot.charts.scales import Scale
from bot.charts.world_key import Key, draw_key

_ROW_HEIGHT = 56
_BAR_HEIGHT = 26
_TICK_WIDTH = 8
_TICK_HEIGHT = 34
_AXIS_HEIGHT = 68
_LONGEST_LABEL = 380
_GAP = 20


class Range(NamedTuple):
    """One player's bar: a World rating with its lower and upper bounds."""

    name: str
    lower: float
    rating: float
    upper: float
    rank: int | None = None


def range_chart(title: str, rows: Sequence[Range], key: Key | None = None) -> str:
    """Draw a bar from each row's lower bound to its upper, in the order given."""
    labels = [_label(row, [other.name for other in rows]) for row in rows]
    figures = [f"{row.lower:.2f}" for row in rows]
    figures_end = MARGIN + _widest(labels) + _GAP + _widest(figures)
    lowest, highest = min(row.lower for row in rows), max(row.upper for row in rows)
    scale = Scale.around(lowest, highest, ratios=True)

    canvas = Canvas(title)
    left = figures_end + _GAP
    plot = Area(left, draw_key(canvas, key), RIGHT - left, _ROW_HEIGHT * len(rows))
    _draw_axis(canvas, plot, scale)
    for number, (row, label, figure) in enumerate(zip(rows, labels, figures, strict=True)):
        y = plot.top + _ROW_HEIGHT * (number + 0.5)
        canvas.text(Point(MARGIN, y), label)
        canvas.text(Point(figures_end, y), figure, Colour.ACCENT, "end")
        lower, rating, upper = (_x(plot, scale, at) for at in (row.lower, row.rating, row.upper))
        canvas.box(Area(lower, y - _BAR_HEIGHT / 2, upper - lower, _BAR_HEIGHT), Colour.BAND, 4)
        for x, colour in (rating, Colour.LINE), (lower, Colour.ACCENT):
            tick = Area(x - _TICK_WIDTH / 2, y - _TICK_HEIGHT / 2, _TICK_WIDTH, _TICK_HEIGHT)
            canvas.box(tick, colour, radius=4)
    return canvas.svg(plot.bottom + _AXIS_HEIGHT)


def _label(row: Range, names: list[str]) -> str:
    rank = f"{row.rank}. " if row.rank else ""
    room = _LONGEST_LABEL - lettering.width(rank, TEXT_SIZE)
    return rank + lettering.fitted(row.name, TEXT_SIZE, room, names)


def _widest(texts: list[str]) -> float:
    return max(lettering.width(text, TEXT_SIZE) for text in texts)


def _x(plot: Area, scale: Scale, value: float) -> float:
    return plot.left + plot.width * scale.share(value)


def _draw_axis(canvas: Canvas, plot: Area, scale: Scale) -> None:
    taken = -math.inf
    for value, label in scale.marks().items():
        x, reach = round(_x(plot, scale, value)), lettering.width(label, TEXT_SIZE) / 2
        canvas.line([Point(x, plot.top), Point(x, plot.bottom)], Colour.GRID, 2)
        centre = min(x, RIGHT - reach)
        if centre - reach >= taken + _GAP:
            canvas.text(Point(centre, plot.bottom + 32), label, Colour.MUTED, "middle")
            taken = centre + reach
