"""The signs beside a table's places that go up, down, or through to a bracket."""

from bot.charts.canvas import Canvas, Point
from bot.charts.palette import Colour
from ratings.events.placings import Mark

MARK_WIDTH = 24


def draw_mark(canvas: Canvas, mark: Mark, centre: Point) -> None:
    """Draw a triangle that points up, down, or on to the right."""
    (x, y), half = centre, MARK_WIDTH / 2
    left, right, top, bottom = x - half, x + half, y - half, y + half
    match mark:
        case "up":
            canvas.polygon([Point(left, bottom), Point(x, top), Point(right, bottom)], Colour.LINE)
        case "down":
            canvas.polygon([Point(left, top), Point(x, bottom), Point(right, top)], Colour.ACCENT)
        case "through":
            canvas.polygon([Point(left, top), Point(right, y), Point(left, bottom)], Colour.LINE)
