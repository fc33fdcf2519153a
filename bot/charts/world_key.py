"""The legend that explains the colours in both kinds of World Ranking chart."""

from typing import NamedTuple

from bot.charts import lettering
from bot.charts.canvas import MARGIN, RIGHT, TEXT_SIZE, TITLE_HEIGHT, Area, Canvas, Point
from bot.charts.palette import Colour

_HEIGHT = 64
_SAMPLE_WIDTH = 36
_SAMPLE_GAP = 12
_ENTRY_GAP = 36


class Key(NamedTuple):
    """The labels of a World chart's legend, in the reader's language."""

    lower: str
    rating: str
    bounds: str


def draw_key(canvas: Canvas, key: Key | None) -> float:
    """Draw the legend, if there is one, under the title. Return where the plot may begin."""
    if key is None:
        return TITLE_HEIGHT
    middle = TITLE_HEIGHT + 24
    left: float = MARGIN
    for words, colour, height in (
        (key.lower, Colour.ACCENT, 8),
        (key.rating, Colour.LINE, 8),
        (key.bounds, Colour.BAND, 26),
    ):
        sample = Area(left, middle - height / 2, _SAMPLE_WIDTH, height)
        label = lettering.fitted(words, TEXT_SIZE, RIGHT - sample.right - _SAMPLE_GAP)
        canvas.box(sample, colour, radius=4)
        canvas.text(Point(sample.right + _SAMPLE_GAP, middle), label, Colour.MUTED)
        left = sample.right + _SAMPLE_GAP + lettering.width(label, TEXT_SIZE) + _ENTRY_GAP
    return TITLE_HEIGHT + _HEIGHT
