"""Numbers to PNG bytes: opaque cards, lettered large enough to read at a phone's width."""

import io
import math
import unicodedata
from collections.abc import Sequence
from datetime import datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Literal, NamedTuple

import matplotlib
import numpy as np
from matplotlib import ticker
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, fontManager, get_font
from matplotlib.textpath import text_to_path
from noto_cjk_sans_jp_regular import FONT_PATH  # type: ignore[import-untyped]

# At 72 dots an inch a point is a pixel, so every size here is in pixels.
_DPI = 72
_WIDTH = 900
_MARGIN = 32
_TITLE_HEIGHT = 96
_AXIS_HEIGHT = 68
_PLOT_HEIGHT = 356
_ROW_HEIGHT = 56
_LONGEST_LABEL = 320
_TITLE_SIZE = 36
_TEXT_SIZE = 26

_CARD = "#20242e"
_GRID = "#353b4a"
_INK = "#f2f4f8"
_MUTED = "#aab2c5"
_LINE = "#5ec8ff"
_BAND = "#31597a"
_ACCENT = "#ffc94d"

_FONT_FILES = (Path(matplotlib.get_data_path(), "fonts/ttf/DejaVuSans.ttf"), Path(str(FONT_PATH)))
# Keeps the rank number in front of an Arabic or Hebrew name.
_LEFT_TO_RIGHT = "\u200e"
_MOST_DATES: dict[Literal["Y", "M", "D"], int] = {"Y": 6, "M": 4, "D": 3}
_MOST_MARKED_POINTS = 40
_MOST_DRAWN_POINTS = 800


class _Band(NamedTuple):
    """The bounds of each point of a history."""

    lower: np.ndarray
    upper: np.ndarray


class _Range(NamedTuple):
    label: str
    lower: float
    mid: float
    upper: float


def rating_chart(
    title: str,
    times: Sequence[datetime],
    ratings: Sequence[float],
    bounds: Sequence[tuple[float, float]] | None = None,
) -> bytes:
    """Draw a rating over time, oldest first.

    With `bounds`, a (lower, upper) for each rating, it is the World view: a band of ratios.
    """
    levels = np.column_stack([ratings] if bounds is None else [ratings, bounds])
    ratios = bounds is not None
    low, high, marks = _scale(levels.min(), levels.max(), ratios)
    left = _MARGIN + max(_width(label, _TEXT_SIZE) for label in marks.values()) + 12
    axes = _card(title, _PLOT_HEIGHT, left, right=_MARGIN)
    axes.set(yscale="log" if ratios else "linear", ylim=(low, high))
    _mark(axes.yaxis, marks)
    places = _mark_dates(axes, times)
    line = np.array(ratings)
    kept = _outline(line)
    if bounds is not None:
        _draw_band(axes, places[kept], _Band(*np.array(bounds)[kept].T))
    _draw_line(axes, places[kept], line[kept])
    return _png(axes)


def range_chart(title: str, rows: Sequence[tuple[str, float, float, float]]) -> bytes:
    """Draw a bar from lower to upper for each (label, lower, mid, upper), best first."""
    ranges = [_Range(*row) for row in rows]
    labels = [_fitted(each.label, _TEXT_SIZE, _LONGEST_LABEL) for each in ranges]
    lower = np.array([each.lower for each in ranges])
    mid = np.array([each.mid for each in ranges])
    upper = np.array([each.upper for each in ranges])
    left = _MARGIN + max(_width(label, _TEXT_SIZE) for label in labels) + 16
    axes = _card(title, _ROW_HEIGHT * len(rows), left, right=_MARGIN)
    low, high, marks = _scale(lower.min(), upper.max(), ratios=True)
    # Room on the left for the lower bound's figure.
    axes.set(xscale="log", xlim=(low / (high / low) ** 0.2, high), ylim=(len(rows) - 0.5, -0.5))
    _mark(axes.xaxis, marks)
    _draw_ranges(axes, lower, mid, upper)
    for row, (label, bound) in enumerate(zip(labels, lower, strict=True)):
        _write(axes, _LEFT_TO_RIGHT + label, _MARGIN, row, _INK, "left")
        edge, _ = axes.transData.transform((bound, row))
        _write(axes, f"{bound:.2f}", edge - 20, row, _ACCENT, "right")
    return _png(axes)


def _draw_band(axes: Axes, places: np.ndarray, band: _Band) -> None:
    if len(places) > 1:
        axes.fill_between(places, band.lower, band.upper, color=_BAND, alpha=0.75, linewidth=0)
        axes.plot(places, band.lower, color=_ACCENT, linewidth=2)
    else:
        axes.vlines(places[-1], band.lower[-1], band.upper[-1], color=_BAND, linewidth=36)
        axes.plot(places[-1], band.lower[-1], "_", color=_ACCENT, markersize=36, markeredgewidth=4)


def _draw_line(axes: Axes, places: np.ndarray, ratings: np.ndarray) -> None:
    if len(places) <= _MOST_MARKED_POINTS:
        axes.plot(places, ratings, "o-", color=_LINE, linewidth=4)
    else:
        axes.plot(places, ratings, "-", color=_LINE, linewidth=2.5)
    axes.plot(places[-1], ratings[-1], "o", color=_INK, markersize=14)


def _draw_ranges(axes: Axes, lower: np.ndarray, mid: np.ndarray, upper: np.ndarray) -> None:
    """Draw the bars, and join their lower bounds in a falling line, which is the ranking."""
    rows = np.arange(len(lower))
    axes.hlines(rows, lower, upper, color=_BAND, linewidth=26)
    axes.plot(mid, rows, "|", color=_LINE, markersize=26, markeredgewidth=4)
    axes.plot(lower, rows, "o-", color=_ACCENT, linewidth=2, markersize=17)


def _outline(ratings: np.ndarray) -> np.ndarray:
    """Which points to draw: of a long history, the ends and each stretch's high and low."""
    count = len(ratings)
    if count <= _MOST_DRAWN_POINTS:
        return np.arange(count)
    stretches = np.array_split(np.arange(count), _MOST_DRAWN_POINTS // 2)
    extremes = [part[pick(ratings[part])] for part in stretches for pick in (np.argmin, np.argmax)]
    return np.unique([0, *extremes, count - 1])


def _scale(low: float, high: float, ratios: bool) -> tuple[float, float, dict[float, str]]:
    """An axis's two ends, a little beyond the data, and the round numbers to mark on it."""
    if ratios:
        room = max((high / low) ** 0.06, 1.01)
        low, high = low / room, high * room
    else:
        room = max((high - low) * 0.08, 5)
        low, high = low - room, high + room
    marks = _round_ratios(low, high) if ratios and high / low > 6 else _round_steps(low, high)
    return low, high, {mark: f"{mark:zg}" for mark in marks}


def _round_steps(low: float, high: float) -> list[float]:
    steps = ticker.MaxNLocator(5, steps=[1, 2, 5, 10]).tick_values(low, high)
    return [step for step in steps if low <= step <= high]


def _round_ratios(low: float, high: float) -> list[float]:
    powers = range(math.floor(math.log10(low)), math.ceil(math.log10(high)) + 1)
    digits = (1, 2, 5) if high / low < 100 else (1,)
    marks = [d * 10.0**power for power in powers for d in digits if low <= d * 10.0**power <= high]
    return marks[:: math.ceil(len(marks) / 6)]


def _mark_dates(axes: Axes, times: Sequence[datetime]) -> np.ndarray:
    """Lay out the time axis from 0 to 1, and give each time's place on it."""
    clock = [time.replace(tzinfo=None) for time in times]
    first, last = min(clock), max(clock)
    span = last - first
    marks = _ends(first, last) if span < timedelta(days=4) else _round_dates(first, last)
    axes.set_xlim(-0.04, 1.04)
    placed = {(at - first) / span if span else 0.5: text for at, text in marks.items()}
    _mark(axes.xaxis, placed)
    _keep_inside(axes)
    if span:
        return np.array([(time - first) / span for time in clock])
    # A file gives one event's matches the same time; side by side they still show its course.
    return (np.arange(len(clock)) + 0.5) / len(clock)


def _ends(first: datetime, last: datetime) -> dict[datetime, str]:
    pattern = "%Y-%m-%d"
    if first.hour or first.minute or first.time() != last.time():
        pattern += " %H:%M:%S" if timedelta() < last - first < timedelta(minutes=2) else " %H:%M"
    return {end: end.strftime(pattern) for end in (first, last)}


def _round_dates(first: datetime, last: datetime) -> dict[datetime, str]:
    """A few New Year's Days, firsts of a month or midnights, whichever the span has enough of."""
    for unit in _MOST_DATES:
        one = np.timedelta64(1, unit)
        starts = np.arange(str(first), str(last), one, dtype=f"datetime64[{unit}]") + one
        if len(starts) >= 3:
            break
    step = math.ceil(len(starts) / _MOST_DATES[unit])
    if unit == "Y" and step > 2:
        step = 5 * math.ceil(step / 5)
        starts = starts[-int(str(starts[0])) % step :]
    return {start.astype("datetime64[s]").item(): str(start) for start in starts[::step]}


def _keep_inside(axes: Axes) -> None:
    """Make a date that would run off the card start or end at its mark instead."""
    for label in axes.get_xticklabels():
        place, _ = label.get_position()
        centre, _ = axes.transData.transform((place, 1))
        reach = _width(label.get_text(), _TEXT_SIZE) / 2 + 8
        if not reach < centre < _WIDTH - reach:
            label.set_horizontalalignment("left" if centre <= reach else "right")


def _card(title: str, plot_height: float, left: float, right: float) -> Axes:
    height = _TITLE_HEIGHT + plot_height + _AXIS_HEIGHT
    figure = Figure(figsize=(_WIDTH / _DPI, height / _DPI), dpi=_DPI, facecolor=_CARD)
    title = _fitted(title, _TITLE_SIZE, _WIDTH - 2 * _MARGIN)
    corner = _MARGIN / _WIDTH, 1 - 60 / height
    figure.text(*corner, title, color=_INK, font=_font(_TITLE_SIZE), parse_math=False)
    width = _WIDTH - left - right
    box = left / _WIDTH, _AXIS_HEIGHT / height, width / _WIDTH, plot_height / height
    axes = figure.add_axes(box, frameon=False, axisbelow=True, xticks=[], yticks=[])
    axes.tick_params(length=0, pad=12, labelcolor=_MUTED, labelsize=_TEXT_SIZE)
    return axes


def _mark(axis: Axis, marks: dict[float, str]) -> None:
    axis.set_minor_locator(ticker.NullLocator())
    axis.set_ticks(list(marks), list(marks.values()), font=_font(_TEXT_SIZE))
    axis.grid(color=_GRID, linewidth=1.5)


def _write(axes: Axes, text: str, x: float, row: int, color: str, align: str) -> None:
    """Text on a row, `x` pixels from the card's edge, with the lines behind it blanked out."""
    _, middle = axes.transData.transform((1, row))
    baseline = middle - _TEXT_SIZE * 0.36
    written = axes.figure.text(x, baseline, text, color=color, ha=align, font=_font(_TEXT_SIZE))
    written.set(transform=None, parse_math=False, bbox={"color": _CARD, "pad": 2})


def _png(axes: Axes) -> bytes:
    assert isinstance(axes.figure, Figure)
    png = io.BytesIO()
    axes.figure.savefig(png, format="png", dpi=_DPI, pil_kwargs={"compress_level": 2})
    return png.getvalue()


def _fitted(text: str, size: int, room: float) -> str:
    """`text` without what the fonts cannot draw, and shortened to `room` pixels."""
    composed = unicodedata.normalize("NFC", text[:200])
    drawable = "".join(map(_drawable, composed))
    text = " ".join(drawable.split())
    while (width := _width(text, size)) > room:
        length = min(len(text) - 2, int(len(text) * room / width))
        text = text[:length].rstrip() + "…"
    return text


def _drawable(character: str) -> str:
    if character.isspace():
        return " "
    if not character.isprintable() or "VARIATION SELECTOR" in unicodedata.name(character, ""):
        return ""
    # Decorative alphabets, such as 𝓐𝓸𝓲, have plain twins.
    for form in character, unicodedata.normalize("NFKC", character):
        if all(map(_has_glyph, form)):
            return form
    return ""


def _has_glyph(character: str) -> bool:
    return any(get_font(file).get_char_index(ord(character)) for file in _FONT_FILES)


def _width(text: str, size: int) -> float:
    width, _, _ = text_to_path.get_text_width_height_descent(text, _font(size), ismath=False)
    return width


@cache
def _font(size: int) -> FontProperties:
    for file in _FONT_FILES:
        fontManager.addfont(file)
    return FontProperties(family=[get_font(file).family_name for file in _FONT_FILES], size=size)
