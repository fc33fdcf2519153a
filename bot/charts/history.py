"""The line chart of a player's rating over time."""

import math
from collections.abc import Sequence
from datetime import datetime
from itertools import pairwise

from bot.charts import lettering
from bot.charts.canvas import MARGIN, RIGHT, TEXT_SIZE, Area, Canvas, Point
from bot.charts.date_marks import date_marks
from bot.charts.palette import Colour
from bot.charts.scales import Scale
from bot.charts.world_key import Key, draw_key

_PLOT_HEIGHT = 400
_AXIS_HEIGHT = 68
_SIDE_ROOM = 24
_LABEL_GAP = 16
_LONE_BAND_WIDTH = 44
_MOST_MARKED_POINTS = 40
_MOST_DRAWN_POINTS = 800


def rating_chart(
    title: str,
    times: Sequence[datetime],
    ratings: Sequence[float],
    bounds: Sequence[tuple[float, float]] | None = None,
    key: Key | None = None,
) -> str:
    """Draw a rating over time as SVG. With `bounds`, add their band and use a logarithmic axis.

    An empty `title` takes no room, for a page that captions the chart itself.
    """
    kept = _outline(ratings)
    clock = [times[index].replace(tzinfo=None) for index in kept]
    levels = [ratings[index] for index in kept]
    band = [bounds[index] for index in kept] if bounds else []
    lowers, uppers = [lower for lower, _ in band], [upper for _, upper in band]
    scale = Scale.around(min(levels + lowers), max(levels + uppers), ratios=bool(band))

    canvas = Canvas(title)
    widest = max(lettering.width(label, TEXT_SIZE) for label in scale.marks().values())
    left = MARGIN + widest + _LABEL_GAP
    top = draw_key(canvas, key) if title or key else MARGIN
    plot = Area(left, top + _LABEL_GAP, RIGHT - left, _PLOT_HEIGHT)
    _draw_levels(canvas, plot, scale)
    places = _draw_dates(canvas, plot, clock)

    def trace(values: list[float]) -> list[Point]:
        return [Point(x, _y(plot, scale, value)) for x, value in zip(places, values, strict=True)]

    if band:
        _draw_band(canvas, trace(lowers), trace(uppers))
    _draw_ratings(canvas, trace(levels))
    return canvas.svg(plot.bottom + _AXIS_HEIGHT)


def _outline(ratings: Sequence[float]) -> Sequence[int]:
    """Thin a long rating history for drawing, keeping its ends and each stretch's high and low."""
    count = len(ratings)
    if count <= _MOST_DRAWN_POINTS:
        return range(count)
    stretches = _MOST_DRAWN_POINTS // 2
    kept = {0, count - 1}
    for start, stop in pairwise(count * number // stretches for number in range(stretches + 1)):
        kept |= {pick(range(start, stop), key=ratings.__getitem__) for pick in (min, max)}
    return sorted(kept)


def _y(plot: Area, scale: Scale, value: float) -> float:
    return plot.bottom - plot.height * scale.share(value)


def _draw_levels(canvas: Canvas, plot: Area, scale: Scale) -> None:
    for value, label in scale.marks().items():
        y = round(_y(plot, scale, value))
        canvas.line([Point(plot.left, y), Point(plot.right, y)], Colour.GRID, 2)
        canvas.text(Point(plot.left - _LABEL_GAP, y), label, Colour.MUTED, "end")


def _draw_dates(canvas: Canvas, plot: Area, clock: list[datetime]) -> list[float]:
    """Mark the time axis, and give each time's place on it."""
    first, last = min(clock), max(clock)
    inner = plot.inset(_SIDE_ROOM)

    def place(time: datetime) -> float:
        return inner.left + inner.width * ((time - first) / (last - first) if last > first else 0.5)

    taken = -math.inf
    for time, label in date_marks(first, last).items():
        x, reach = round(place(time)), lettering.width(label, TEXT_SIZE) / 2
        canvas.line([Point(x, plot.top), Point(x, plot.bottom)], Colour.GRID, 2)
        centre = min(max(x, MARGIN + reach), RIGHT - reach)
        if centre - reach >= taken + _LABEL_GAP:
            canvas.text(Point(centre, plot.bottom + 32), label, Colour.MUTED, "middle")
            taken = centre + reach
    if last > first:
        return [place(time) for time in clock]
    # A file gives one event's matches the same time; side by side they still show its course.
    return [inner.left + inner.width * (turn + 0.5) / len(clock) for turn in range(len(clock))]


def _draw_band(canvas: Canvas, lowers: list[Point], uppers: list[Point]) -> None:
    lowers, uppers = _widened(lowers), _widened(uppers)
    canvas.polygon([*lowers, *reversed(uppers)], Colour.BAND)
    canvas.line(lowers, Colour.ACCENT, 4)


def _widened(points: list[Point]) -> list[Point]:
    """Turn a rating chart's only point into two, so that its uncertainty band has a width."""
    if len(points) > 1:
        return points
    (only,) = points
    return [Point(only.x + side * _LONE_BAND_WIDTH / 2, only.y) for side in (-1, 1)]


def _draw_ratings(canvas: Canvas, points: list[Point]) -> None:
    sparse = len(points) <= _MOST_MARKED_POINTS
    canvas.line(points, Colour.LINE, 5 if sparse else 3)
    *earlier, latest = points
    for point in earlier if sparse else ():
        canvas.dot(point, 5.5, Colour.LINE)
    canvas.dot(latest, 11, Colour.LINE)
    canvas.dot(latest, 6, Colour.INK)
