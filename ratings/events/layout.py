"""Which fixtures an event has, and where each one's players come from."""

from enum import StrEnum
from functools import lru_cache
from itertools import combinations
from typing import Literal, NamedTuple

Style = Literal["league", "single", "double"]


class Half(StrEnum):
    LEAGUE = "league"
    # A single elimination has only this one.
    WINNERS = "winners"
    LOSERS = "losers"
    GRAND_FINAL = "grand_final"
    RESET = "reset"


class Source(NamedTuple):
    """`of` is a seed, or the fixture whose winner or loser this is."""

    kind: Literal["seed", "winner", "loser"]
    of: int


class Fixture(NamedTuple):
    """`number` is its position in the layout. Rounds count from 1 in each half."""

    number: int
    half: Half
    round: int
    rounds_left: int
    one: Source
    two: Source

    @property
    def is_final(self) -> bool:
        return self.half is not Half.LEAGUE and self.rounds_left == 0


@lru_cache(maxsize=16)
def layout(style: Style, entrants: int) -> tuple[Fixture, ...]:
    """List an event's fixtures, each after those that it draws its players from.

    A bracket is filled up to a power of two with seeds that nobody holds, which are its byes.
    """
    plan = _Plan()
    if style == "league":
        pairs = combinations((Source("seed", seed) for seed in range(entrants)), 2)
        plan.add_round(Half.LEAGUE, [source for pair in pairs for source in pair])
        return plan.finished()
    winners = _add_winners_half(plan, rounds=(entrants - 1).bit_length())
    if style == "double":
        finalists = [*_sources("winner", winners[-1]), _add_losers_half(plan, winners)]
        [grand_final] = plan.add_round(Half.GRAND_FINAL, finalists)
        plan.add_round(Half.RESET, [Source("loser", grand_final), Source("winner", grand_final)])
    return plan.finished()


def standard_order(rounds: int) -> list[int]:
    """Place the seeds so that the first meets the last, and the best two only in the final."""
    order = [0]
    for _ in range(rounds):
        last = 2 * len(order) - 1
        order = [each for seed in order for each in (seed, last - seed)]
    return order


class _Plan:
    def __init__(self) -> None:
        self._fixtures: list[Fixture] = []
        self._rounds = dict.fromkeys(Half, 0)

    def add_round(self, half: Half, sources: list[Source]) -> list[int]:
        """Pair off neighbours in `sources`, and return the new fixtures' numbers."""
        self._rounds[half] += 1
        first = len(self._fixtures)
        for number, pair in enumerate(zip(sources[::2], sources[1::2], strict=True), first):
            self._fixtures.append(Fixture(number, half, self._rounds[half], 0, *pair))
        return list(range(first, len(self._fixtures)))

    def finished(self) -> tuple[Fixture, ...]:
        return tuple(f._replace(rounds_left=self._rounds[f.half] - f.round) for f in self._fixtures)


def _add_winners_half(plan: _Plan, rounds: int) -> list[list[int]]:
    field = [Source("seed", seed) for seed in standard_order(rounds)]
    added = []
    for _ in range(rounds):
        added.append(plan.add_round(Half.WINNERS, field))
        field = _sources("winner", added[-1])
    return added


def _add_losers_half(plan: _Plan, winners: list[list[int]]) -> Source:
    """Add the losers' rounds, and return who comes through them."""
    first_round, *later_rounds = winners
    field = _sources("loser", first_round)
    for turn, dropping in enumerate(later_rounds):
        survivors = _sources("winner", plan.add_round(Half.LOSERS, field))
        arrivals = _sources("loser", _crossed(dropping, turn))
        mixed = [source for pair in zip(arrivals, survivors, strict=True) for source in pair]
        field = _sources("winner", plan.add_round(Half.LOSERS, mixed))
    [last] = field
    return last


def _crossed(fixtures: list[int], turn: int) -> list[int]:
    """Send losers to a part of the draw that they have not met, a different way each round."""
    half = len(fixtures) // 2
    # Reversed; reversed within each half; the halves swapped; as they are.
    flip = (len(fixtures) - 1, max(half - 1, 0), half, 0)[turn % 4]
    return [fixtures[position ^ flip] for position in range(len(fixtures))]


def _sources(kind: Literal["winner", "loser"], fixtures: list[int]) -> list[Source]:
    return [Source(kind, number) for number in fixtures]
