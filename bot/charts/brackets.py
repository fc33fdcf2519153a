"""An elimination bracket, or as much of one as a phone can show."""

from itertools import pairwise
from typing import NamedTuple

from bot.charts import lettering
from bot.charts.canvas import MARGIN, RIGHT, TEXT_SIZE, TITLE_HEIGHT, Area, Canvas, Point
from bot.charts.palette import Colour

_HEADING_HEIGHT = 44
_SEAT_HEIGHT = 44
_ROW_HEIGHT = 2 * _SEAT_HEIGHT + 18
_COLUMN_GAP = 28
_SECTION_GAP = 20
_PADDING = 9
_RADIUS = 8


class Seat(NamedTuple):
    """One player's half of a match in a bracket."""

    name: str
    """Empty while unknown."""
    seed: int | None
    score: str
    won: bool


class Box(NamedTuple):
    """One match in a bracket."""

    one: Seat
    two: Seat
    playable: bool


class Column(NamedTuple):
    """One round of a bracket."""

    heading: str
    boxes: list[Box | None]
    """None is a bye, whose place stays empty."""


class BracketBlock(NamedTuple):
    """The rounds of a bracket that are drawn side by side."""

    columns: list[Column]
    """One to three, each with as many boxes as the one before, or half as many."""


class _Placed(NamedTuple):
    box: Box | None
    area: Area


def bracket_chart(title: str, sections: list[BracketBlock]) -> str:
    """Draw a bracket as SVG: its sections one under another, each match joined to the next."""
    canvas = Canvas(title)
    across = max((len(section.columns) for section in sections), default=1)
    width = (RIGHT - MARGIN - _COLUMN_GAP * (across - 1)) / across
    top: float = TITLE_HEIGHT
    for section in sections:
        top = _draw_section(canvas, section, top, width) + _SECTION_GAP
    return canvas.svg(top)


def _draw_section(canvas: Canvas, section: BracketBlock, top: float, width: float) -> float:
    """Draw one block of rounds, and return where it ends."""
    height = _ROW_HEIGHT * max(len(column.boxes) for column in section.columns)
    columns = []
    for number, column in enumerate(section.columns):
        area = Area(MARGIN + number * (width + _COLUMN_GAP), top + _HEADING_HEIGHT, width, height)
        heading = lettering.fitted(column.heading, TEXT_SIZE, width)
        canvas.text(Point(area.left, top + 18), heading, Colour.MUTED)
        canvas.line(
            [Point(area.left, area.top - 2), Point(area.right, area.top - 2)], Colour.GRID, 2
        )
        columns.append(_spread(column.boxes, area))
    for earlier, later in pairwise(columns):
        _join(canvas, earlier, later)
    for placed in columns:
        seeds = _seed_width([each.box for each in placed if each.box])
        for each in placed:
            if each.box:
                _draw_box(canvas, each.box, each.area, seeds)
    return top + _HEADING_HEIGHT + height


def _spread(boxes: list[Box | None], column: Area) -> list[_Placed]:
    """Space a round's boxes evenly, which puts each midway between the two that feed it."""
    placed = []
    for number, box in enumerate(boxes):
        middle = column.top + column.height * (number + 0.5) / len(boxes)
        area = Area(column.left, round(middle) - _SEAT_HEIGHT, column.width, 2 * _SEAT_HEIGHT)
        placed.append(_Placed(box, area))
    return placed


def _join(canvas: Canvas, earlier: list[_Placed], later: list[_Placed]) -> None:
    for number, source in enumerate(earlier):
        target = later[number * len(later) // len(earlier)]
        if source.box and target.box:
            start = Point(source.area.right, source.area.centre.y)
            end = Point(target.area.left, target.area.centre.y)
            bend = round((start.x + end.x) / 2)
            canvas.line([start, Point(bend, start.y), Point(bend, end.y), end], Colour.MUTED, 2)


def _seed_width(boxes: list[Box]) -> float:
    """Measure the room for seed numbers, the same in a whole column so that its names line up."""
    seeds = [seat.seed for box in boxes for seat in (box.one, box.two) if seat.seed is not None]
    return lettering.width(str(max(seeds)), TEXT_SIZE) + _PADDING if seeds else 0


def _draw_box(canvas: Canvas, box: Box, area: Area, seed_width: float) -> None:
    canvas.box(area, Colour.PANEL, _RADIUS)
    middle = area.centre.y
    canvas.line([Point(area.left, middle), Point(area.right, middle)], Colour.CARD, 2)
    decided = box.one.won or box.two.won
    for seat, top in (box.one, area.top), (box.two, middle):
        row = Area(area.left, top, area.width, _SEAT_HEIGHT)
        _draw_seat(canvas, seat, row, seed_width, beaten=decided and not seat.won)
    if box.playable:
        canvas.frame(area, Colour.ACCENT, 4, _RADIUS)


def _draw_seat(canvas: Canvas, seat: Seat, row: Area, seed_width: float, *, beaten: bool) -> None:
    y = row.centre.y
    ink = Colour.MUTED if beaten else Colour.INK
    if seat.won:
        canvas.box(row, Colour.BAND, _RADIUS)
    if seat.seed is not None:
        canvas.text(Point(row.left + seed_width, y), str(seat.seed), Colour.MUTED, "end")
    left, right = row.left + seed_width + _PADDING, row.right - _PADDING
    if seat.score:
        canvas.text(Point(right, y), seat.score, Colour.LINE if seat.won else ink, "end")
        right -= lettering.width(seat.score, TEXT_SIZE) + _PADDING
    canvas.text(Point(left, y), lettering.fitted(seat.name, TEXT_SIZE, right - left), ink)
