"""Cutting a bracket into pages, each of which makes one picture. No fixture is on two."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import NamedTuple

from bot.charts import brackets
from bot.charts.brackets import BOXES_DOWN, ROUNDS_ACROSS, Box, BracketBlock, Column, Seat, Vacancy
from bot.league.events.rounds import phase_name, round_name
from bot.text.i18n import Words
from ratings.events.draw import Phase, Section, Source
from ratings.events.meetings import UNKNOWN, Meeting, PhaseState, Status

_WON_BY_FORFEIT = "✓"
_ORDINAL_ENDINGS = {1: "st", 2: "nd", 3: "rd"}

# Some consecutive rounds, or the same slice of each.
Rounds = list[list[Meeting]]


class BracketPage(NamedTuple):
    """Some blocks of a bracket's rounds, and the fixtures in them."""

    blocks: list[BracketBlock]
    meetings: list[Meeting]


def pages(
    state: PhaseState,
    phases: Sequence[Phase],
    names: Mapping[int, str],
    words: Words,
    *,
    is_running: bool,
) -> list[BracketPage]:
    """Cut up a bracket: the early rounds of each side, then the last rounds of all on one page."""
    early: list[Rounds] = []
    late: list[Rounds] = []
    for section, rounds in _sides(state).items():
        # The quarter-finals onwards, or two rounds a side, are what one page holds.
        last = 3 if section is Section.KNOCKOUT else 2
        early += _blocks(rounds[:-last])
        late += _blocks(rounds[-last:])
    writer = _BlockWriter(state, phases, names, words, is_running)
    return [*_stacked(early, writer), *_stacked(late, writer)]


def _sides(state: PhaseState) -> dict[Section, Rounds]:
    """Group a bracket's rounds by side. The reset goes with the grand final."""
    rounds = defaultdict(list)
    for meeting in state.meetings:
        rounds[meeting.fixture.section, meeting.fixture.round].append(meeting)
    sides: dict[Section, Rounds] = defaultdict(list)
    for (section, _), meetings in rounds.items():
        sides[Section.GRAND_FINAL if section is Section.RESET else section].append(meetings)
    return sides


def _blocks(rounds: Rounds) -> Iterator[Rounds]:
    """Cut rounds into blocks that fit a picture, leaving out any round that has only byes."""
    for first in range(0, len(rounds), ROUNDS_ACROSS):
        count = max(1, len(rounds[first]) // BOXES_DOWN)
        for number in range(count):
            pieces = (
                each[number * len(each) // count : (number + 1) * len(each) // count]
                for each in rounds[first : first + ROUNDS_ACROSS]
            )
            block = [piece for piece in pieces if _without_byes(piece)]
            if len(block) == 1:
                # With no lines to draw, a bye needs no place.
                yield [_without_byes(block[0])]
            elif block:
                yield block


def _without_byes(meetings: Iterable[Meeting]) -> list[Meeting]:
    return [meeting for meeting in meetings if meeting.status is not Status.SKIPPED]


def _stacked(blocks: list[Rounds], writer: "_BlockWriter") -> list[BracketPage]:
    stacked: list[BracketPage] = []
    for rounds in blocks:
        block = writer.block(rounds)
        if not stacked or not brackets.fits([*stacked[-1].blocks, block]):
            stacked.append(BracketPage([], []))
        stacked[-1].blocks.append(block)
        stacked[-1].meetings.extend(_without_byes(it for each in rounds for it in each))
    return stacked


def _cut_seeds(state: PhaseState) -> dict[int, int]:
    """Number a cut's players from 0 by the places that they came from, winners of groups first."""
    seats = sorted(
        (source.of, source.phase, seed)
        for it in state.meetings
        for source, seed in ((it.fixture.one, it.one), (it.fixture.two, it.two))
        if source.kind == "place"
    )
    return {seed: number for number, (_, _, seed) in enumerate(seats)}


class _BlockWriter:
    """Puts a bracket's fixtures into the words and records that its chart takes."""

    def __init__(
        self,
        state: PhaseState,
        phases: Sequence[Phase],
        names: Mapping[int, str],
        words: Words,
        is_running: bool,
    ) -> None:
        self._by_number = {meeting.fixture.number: meeting for meeting in state.meetings}
        self._names, self._words, self._is_running = names, words, is_running
        self._phases, self._cut_seeds = phases, _cut_seeds(state)

    def block(self, rounds: Rounds) -> BracketBlock:
        joined = {Source("winner", it.fixture.number) for it in _without_byes(rounds[0])}
        columns = [
            Column(round_name(each[0].fixture, self._words), [self._box(it, joined) for it in each])
            for each in rounds
        ]
        return BracketBlock(columns)

    def _box(self, meeting: Meeting, joined: set[Source]) -> Box | None:
        """Fill in a fixture's box. A seat that a line leads to, from `joined`, needs no caption."""
        fixture = meeting.fixture
        if meeting.status is Status.SKIPPED:
            return None
        if fixture.section is Section.RESET and meeting.status is Status.WAITING:
            return Box(Vacancy([self._words("vacancy.if_needed")]), Vacancy(), playable=False)

        def seat(seed: int, source: Source) -> Seat | Vacancy:
            if seed != UNKNOWN:
                return self._seat(meeting, seed)
            return Vacancy() if source in joined else self._vacancy(source)

        playable = self._is_running and meeting.status is Status.PLAYABLE
        return Box(seat(meeting.one, fixture.one), seat(meeting.two, fixture.two), playable)

    def _seat(self, meeting: Meeting, seed: int) -> Seat:
        won, score = seed == meeting.winner, ""
        if meeting.status is Status.PLAYED and meeting.outcome:
            score = str(meeting.outcome.score_of(seed))
        elif meeting.status is Status.FORFEITED:
            score = _WON_BY_FORFEIT if won else self._words("event.forfeit_mark")
        return Seat(self._names[seed], self._shown_seed(seed), score, won, seed)

    def _shown_seed(self, seed: int) -> int:
        return self._cut_seeds.get(seed, seed) + 1

    def _vacancy(self, source: Source) -> Vacancy:
        """Say who will take a seat: by the players' names, else their seeds, else the round."""
        if source.kind == "place":
            return Vacancy([self._qualifier(source)])
        if source.kind not in ("winner", "loser") or source.of not in self._by_number:
            return Vacancy()
        words, feeder = self._words, self._by_number[source.of]
        fixture, seeds = feeder.fixture, (feeder.one, feeder.two)
        if feeder.status is Status.SKIPPED:
            return self._vacancy(fixture.one if feeder.one == UNKNOWN else fixture.two)
        if UNKNOWN in seeds:
            name = round_name(fixture, words)
            return Vacancy([words(f"vacancy.round_{source.kind}", round=name), name])
        by_name = [self._names[seed] for seed in seeds]
        by_seed = [words("vacancy.seed", seed=self._shown_seed(seed)) for seed in seeds]
        key = f"vacancy.{source.kind}"
        return Vacancy([words(key, one=one, two=two) for one, two in (by_name, by_seed)])

    def _qualifier(self, source: Source) -> str:
        words, place = self._words, _ordinal(source.of + 1, self._words)
        if group := phase_name(self._phases[source.phase], words):
            return words("vacancy.place_in_group", place=place, group=group)
        return words("vacancy.place", place=place)


def _ordinal(number: int, words: Words) -> str:
    ending = "th" if number % 100 in (11, 12, 13) else _ORDINAL_ENDINGS.get(number % 10, "th")
    return words(f"ordinal.{ending}", number=number)
