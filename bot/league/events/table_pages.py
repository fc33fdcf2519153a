"""Cutting a league's cross table into pages, each of which makes one picture."""

import math
from collections.abc import Iterator, Mapping
from itertools import pairwise, product
from typing import NamedTuple

from bot.charts.cross_table import PLAYERS_DOWN, Cell, TableRow, opponents_across
from bot.text.i18n import Words
from ratings.events.meetings import Meeting, PhaseState
from ratings.events.styles import league


class TablePage(NamedTuple):
    """Some rows and columns of a cross table, and the fixtures in them."""

    opponents: list[int]
    rows: list[TableRow]
    meetings: list[Meeting]


def pages(state: PhaseState, names: Mapping[int, str], words: Words) -> Iterator[TablePage]:
    """Cut up a table, top left first. Rows are numbered in its order, and columns as the rows."""
    table = list(enumerate(league.placings(state), 1))
    counted = {it.fixture.number for it in league.counted_meetings(state)}
    between = {
        (seed, it.opponent_of(seed)): it for it in state.meetings for seed in (it.one, it.two)
    }
    cells = {pair: _cell(it, pair[0], counted, words) for pair, it in between.items()}
    bands = _even_slices(len(table), PLAYERS_DOWN)
    for down, across in product(bands, _even_slices(len(table), opponents_across(cells.values()))):
        rows = []
        shown: list[Meeting] = []
        for number, own in table[down]:
            pairs = [(own.entrant, other.entrant) for _, other in table[across]]
            shown += [between[pair] for pair in pairs if pair in between]
            results = [cells.get(pair, Cell("", "self")) for pair in pairs]
            record, difference = f"{own.wins}-{own.losses}", f"{own.game_difference:+}"
            rows.append(TableRow(number, names[own.entrant], results, record, difference))
        yield TablePage([number for number, _ in table[across]], rows, shown)


def _even_slices(length: int, longest: int) -> list[slice]:
    count = max(1, math.ceil(length / longest))
    edges = {math.ceil(length * number / count) for number in range(count + 1)}
    return [slice(start, stop) for start, stop in pairwise(sorted(edges))]


def _cell(meeting: Meeting, seed: int, counted: set[int], words: Words) -> Cell:
    if meeting.fixture.number not in counted:
        return Cell("–", "none")
    if not meeting.beaten:
        return Cell("", "none")
    score = words("event.forfeit_mark")
    if meeting.outcome and meeting.outcome.scores:
        other = meeting.opponent_of(seed)
        score = f"{meeting.outcome.score_of(seed)}-{meeting.outcome.score_of(other)}"
    return Cell(score, "win" if seed == meeting.winner else "loss")
