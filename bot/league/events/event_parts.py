"""Cutting an event into pictures that can each be read on a phone, and choosing one to show."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial

from bot.charts.brackets import bracket_chart
from bot.charts.cross_table import cross_table_chart
from bot.league.events import bracket_pages, table_pages
from bot.league.events.viewing import EventView
from bot.text.i18n import Words
from ratings.events.meetings import Meeting, PhaseState, Status


@dataclass(frozen=True, slots=True)
class Part:
    """One picture of a bracket or table, ready to be drawn, and the fixtures that it shows."""

    chart: Callable[[], str]
    meetings: list[Meeting]
    is_running: bool
    shows_leaders: bool
    """It has a bracket's last rounds, or the top of a table."""


def parts(view: EventView, words: Words) -> list[Part]:
    """List the pictures of each phase in turn."""
    phases = view.state.progress.phases
    return [part for it in phases for part in _PICTURES[it.phase.style](view, it, words)]


def most_relevant(all_parts: list[Part], seeds: list[int]) -> int:
    """Choose the part with these seeds' next fixture, else one with any to play.

    With nothing to play, it is the last rounds that were reached, or the top of the table.
    """
    wanted: tuple[Callable[[Meeting], bool], ...] = (
        lambda meeting: meeting.is_open and any(map(meeting.has, seeds)),
        lambda meeting: meeting.status is Status.PLAYABLE,
    )
    for is_wanted in wanted:
        for number, part in enumerate(all_parts):
            if part.is_running and any(map(is_wanted, part.meetings)):
                return number
    reached = [n for n, part in enumerate(all_parts) if any(it.beaten for it in part.meetings)]
    leading = [number for number in reached if all_parts[number].shows_leaders]
    return max(leading or reached, default=0)


def _bracket_parts(view: EventView, state: PhaseState, words: Words) -> Iterator[Part]:
    names, is_running = _names(view, state, words), view.event.stage == "running"
    pages = bracket_pages.pages(state, names, words, is_running=is_running)
    for page in pages:
        chart = partial(bracket_chart, view.event.name, page.blocks, list(names.values()))
        yield Part(chart, page.meetings, is_running, shows_leaders=page is pages[-1])


def _table_parts(view: EventView, state: PhaseState, words: Words) -> Iterator[Part]:
    names, is_running = _names(view, state, words), view.event.stage == "running"
    headings = words("event.record_heading"), words("event.difference_heading")
    everyone = list(names.values())
    for number, page in enumerate(table_pages.pages(state, names, words)):
        chart = partial(
            cross_table_chart, view.event.name, page.opponents, page.rows, headings, everyone
        )
        yield Part(chart, page.meetings, is_running, shows_leaders=number == 0)


def _names(view: EventView, state: PhaseState, words: Words) -> dict[int, str]:
    return {seed: view.player(seed).drawn_name(words) for seed in state.entrants}


_PICTURES = {"league": _table_parts, "single": _bracket_parts, "double": _bracket_parts}
