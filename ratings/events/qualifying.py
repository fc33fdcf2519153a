"""Groups, who goes through from them, and where those are put in the bracket that follows."""

import random
from collections.abc import Callable, Sequence
from itertools import combinations, product
from typing import NamedTuple

from ratings.events.draw import Source
from ratings.events.meetings import NOBODY, UNKNOWN, PhaseState
from ratings.events.placings import Placing
from ratings.events.styles.knockout import standard_order

_TRIES = 8


class Qualifiers(NamedTuple):
    """Who takes each of a table's places in a cut. Those `tied` on the line wait for staff."""

    seats: Sequence[int]
    tied: Sequence[int] = ()


def qualifiers(state: PhaseState, table: Sequence[Placing], places: int) -> Qualifiers:
    """Take the best of a table who have not left. Equals go by staff's picks, and then by seed."""
    picks = {entrant: order for order, entrant in enumerate(state.phase.picks)}
    staying = (it for it in table if it.entrant not in state.dropped)
    order = sorted(
        staying, key=lambda it: (it.place, picks.get(it.entrant, len(picks)), it.entrant)
    )
    tied = []
    if len(order) > places and order[places - 1].entrant not in picks:
        last_in, first_out = order[places - 1 : places + 1]
        if last_in.place == first_out.place:
            tied = [
                it.entrant for it in order if it.place == last_in.place and it.entrant not in picks
            ]
    seats = [UNKNOWN if it.entrant in tied else it.entrant for it in order[:places]]
    return Qualifiers(seats + [NOBODY] * (places - len(seats)), tied)


def snake(entrants: int, groups: int) -> list[list[int]]:
    """Deal the seeds into groups, left to right and then back again."""
    dealt: list[list[int]] = [[] for _ in range(groups)]
    for seed in range(entrants):
        row, column = divmod(seed, groups)
        dealt[-1 - column if row % 2 else column].append(seed)
    return dealt


def cut_seeds(groups: int, places: int) -> list[Source]:
    """Seed a cut by place: every group's winner, then every runner-up, and so on.

    Among those of one place, groups are swapped about until group-mates meet as late as they can.
    """
    depth = (groups * places - 1).bit_length()
    slot_of = {seed: slot for slot, seed in enumerate(standard_order(depth))}

    def cost(seed: int, mates: Sequence[int]) -> int:
        # One meeting a round earlier outweighs any number of later ones.
        others = (mate for mate in mates if mate // groups != seed // groups)
        return sum(1 << 12 * (depth - (slot_of[seed] ^ slot_of[it]).bit_length()) for it in others)

    # Swapping can get stuck, so it is tried from several beginnings.
    shuffler = random.Random(0)
    tries = [_spread(groups, places, cost, shuffler) for _ in range(_TRIES)]
    best = min(tries, key=lambda dealt: sum(cost(it, own) for own in dealt for it in own))
    by_seed = {
        seed: Source("place", place, group)
        for group, own in enumerate(best)
        for place, seed in enumerate(own)
    }
    return [by_seed[seed] for seed in range(groups * places)]


def _spread(
    groups: int, places: int, cost: Callable[[int, Sequence[int]], int], shuffler: random.Random
) -> list[list[int]]:
    """List each group's seeds: dealt at random below the winners, then swapped while that helps."""
    tiers = [list(range(place * groups, (place + 1) * groups)) for place in range(places)]
    for tier in tiers[1:]:
        shuffler.shuffle(tier)
    dealt = [list(own) for own in zip(*tiers, strict=True)]
    is_improving = True
    while is_improving:
        is_improving = False
        for place, (one, two) in product(range(1, places), combinations(dealt, 2)):
            a, b = one[place], two[place]
            if cost(b, one) + cost(a, two) < cost(a, one) + cost(b, two):
                one[place], two[place], is_improving = b, a, True
    return dealt
