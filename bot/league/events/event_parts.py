"""Cutting a bracket or a cross table into pictures that can each be read on a phone."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import groupby

from bot.charts.brackets import Box, BracketBlock, Column, Seat, bracket_chart
from bot.charts.cross_table import Cell, TableRow, cross_table_chart
from bot.league.events.rounds import round_name
from bot.league.events.viewing import EventView
from bot.text.i18n import Words
from ratings.events import draw
from ratings.events.meetings import Meeting, PhaseState, Status
from ratings.events.styles import league

_ROUNDS_ACROSS = 3
_FIXTURES_DOWN = 8
_ROWS_A_PICTURE = 9
_OPPONENTS_ACROSS = 8
_PLAYERS_DOWN = 16

# Some consecutive rounds, or the same slice of each.
Rounds = list[list[Meeting]]


@dataclass(frozen=True, slots=True)
class Part:
    """One picture of a bracket or table, ready to be drawn, and the fixtures that it shows."""

    chart: Callable[[], str]
    meetings: list[Meeting]


def parts(view: EventView, words: Words) -> list[Part]:
    phases = view.state.progress.phases
    return [part for it in phases for part in _PICTURES[it.phase.style](view, it, words)]


def _bracket_parts(view: EventView, state: PhaseState, words: Words) -> Iterator[Part]:
    for stacked in _stack(_sections(list(state.meetings))):
        sections = [
            BracketBlock([_column(view, each, words) for each in rounds]) for rounds in stacked
        ]
        shown = [meeting for rounds in stacked for each in rounds for meeting in each]
        yield Part(partial(bracket_chart, view.event.name, sections), shown)


def most_relevant(all_parts: list[Part], seeds: list[int]) -> int:
    """Choose the part with these seeds' next fixture, else one with any to play, else the last."""
    wanted: tuple[Callable[[Meeting], bool], ...] = (
        lambda meeting: meeting.is_open and any(map(meeting.has, seeds)),
        lambda meeting: meeting.status is Status.PLAYABLE,
    )
    for is_wanted in wanted:
        for number, part in enumerate(all_parts):
            if any(map(is_wanted, part.meetings)):
                return number
    is_league = all_parts and all_parts[0].meetings[0].fixture.section is draw.Section.LEAGUE
    return 0 if is_league else len(all_parts) - 1


def _sections(meetings: list[Meeting]) -> Iterator[Rounds]:
    rounds = [
        list(each) for _, each in groupby(meetings, lambda m: (m.fixture.section, m.fixture.round))
    ]
    halves = {half: list(each) for half, each in groupby(rounds, lambda r: r[0].fixture.section)}
    is_double = draw.Section.GRAND_FINAL in halves
    finals = []
    for half in (draw.Section.KNOCKOUT, draw.Section.WINNERS, draw.Section.LOSERS):
        own = halves.get(half, [])
        finals += own[-1] if own else []
        for first in range(0, len(own), _ROUNDS_ACROSS):
            if first == len(own) - 1 and is_double:
                break  # its final is shown with the grand final
            if first == len(own) - 1:
                first = max(0, len(own) - _ROUNDS_ACROSS)
            yield from _slices(own[first : first + _ROUNDS_ACROSS])
    if is_double:
        [[grand_final]], [[reset]] = halves[draw.Section.GRAND_FINAL], halves[draw.Section.RESET]
        yield [finals, [grand_final], *([] if reset.status is Status.SKIPPED else [[reset]])]


def _slices(rounds: Rounds) -> Iterator[Rounds]:
    count = max(1, len(rounds[0]) // _FIXTURES_DOWN)
    for number in range(count):
        piece = [
            each[number * len(each) // count : (number + 1) * len(each) // count] for each in rounds
        ]
        if any(meeting.status is not Status.SKIPPED for each in piece for meeting in each):
            yield piece


def _stack(sections: Iterator[Rounds]) -> Iterator[list[Rounds]]:
    stacked: list[Rounds] = []
    for section in sections:
        if sum(len(each[0]) for each in (*stacked, section)) > _ROWS_A_PICTURE:
            yield stacked
            stacked = []
        stacked.append(section)
    yield stacked


def _column(view: EventView, meetings: list[Meeting], words: Words) -> Column:
    names = {round_name(meeting.fixture, words) for meeting in meetings}
    heading = names.pop() if len(names) == 1 else words("round.both_finals")
    boxes = [_box(view, meeting, words) for meeting in meetings]
    return Column(heading if any(boxes) else "", boxes)


def _box(view: EventView, meeting: Meeting, words: Words) -> Box | None:
    if meeting.status is Status.SKIPPED:
        return None
    one, two = (_seat(view, meeting, seed, words) for seed in (meeting.one, meeting.two))
    return Box(one, two, meeting.status is Status.PLAYABLE)


def _seat(view: EventView, meeting: Meeting, seed: int, words: Words) -> Seat:
    if seed < 0:
        return Seat("", None, "", False)
    score = ""
    if meeting.status is Status.PLAYED and meeting.outcome:
        score = str(meeting.outcome.score_of(seed))
    elif seed in meeting.beaten:
        score = words("event.forfeit_mark")
    return Seat(view.player(seed).drawn_name(words), seed + 1, score, seed == meeting.winner)


def _table_parts(view: EventView, state: PhaseState, words: Words) -> Iterator[Part]:
    """Rows are numbered in the order of the table, and columns by those numbers."""
    table = list(enumerate(league.placings(state), 1))
    between = {frozenset((meeting.one, meeting.two)): meeting for meeting in state.meetings}
    struck = {it.fixture.number for it in state.meetings}
    struck.difference_update(it.fixture.number for it in league.counted_meetings(state))
    headings = words("event.record_heading"), words("event.difference_heading")
    for top in range(0, len(table), _PLAYERS_DOWN):
        for left in range(0, len(table), _OPPONENTS_ACROSS):
            across = table[left : left + _OPPONENTS_ACROSS]
            rows = []
            shown: list[Meeting] = []
            for number, own in table[top : top + _PLAYERS_DOWN]:
                met = [between.get(frozenset((own.entrant, other.entrant))) for _, other in across]
                shown += filter(None, met)
                cells = [_cell(meeting, own.entrant, struck, words) for meeting in met]
                name = view.player(own.entrant).drawn_name(words)
                record, difference = f"{own.wins}-{own.losses}", f"{own.game_difference:+}"
                rows.append(TableRow(number, name, cells, record, difference))
            numbers = [number for number, _ in across]
            if shown:
                yield Part(
                    partial(cross_table_chart, view.event.name, numbers, rows, *headings), shown
                )


def _cell(meeting: Meeting | None, seed: int, struck: set[int], words: Words) -> Cell:
    if not meeting:
        return Cell("", "self")
    if meeting.fixture.number in struck:
        return Cell("–", "none")
    if not meeting.beaten:
        return Cell("", "none")
    score = words("event.forfeit_mark")
    if meeting.outcome and meeting.outcome.scores:
        other = meeting.opponent_of(seed)
        score = f"{meeting.outcome.score_of(seed)}-{meeting.outcome.score_of(other)}"
    return Cell(score, "win" if seed == meeting.winner else "loss")


_PICTURES = {"league": _table_parts, "single": _bracket_parts, "double": _bracket_parts}
