"""Groups, who goes through from them, and where those are put in the bracket that follows."""

from collections.abc import Sequence
from itertools import combinations
from typing import NamedTuple

from ratings.events.draw import Source
from ratings.events.meetings import NOBODY, UNKNOWN, PhaseState
from ratings.events.placings import Placing
from ratings.events.styles.knockout import standard_order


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
    size = groups * places
    depth = (size - 1).bit_length()
    slot_of = {seed: slot for slot, seed in enumerate(standard_order(depth))}
    group_of = [seed % groups for seed in range(size)]

    def cost(seed: int, group: int) -> int:
        mates = (
            it for it in range(size) if group_of[it] == group and it // groups != seed // groups
        )
        # One meeting a round earlier outweighs any number of later ones.
        rounds_early = (depth - (slot_of[seed] ^ slot_of[mate]).bit_length() for mate in mates)
        return sum(1 << (12 * early) for early in rounds_early)

    is_improving = groups > 1
    while is_improving:
        is_improving = False
        for first in range(groups, size, groups):
            for one, two in combinations(range(first, first + groups), 2):
                a, b = group_of[one], group_of[two]
                if cost(one, b) + cost(two, a) < cost(one, a) + cost(two, b):
                    group_of[one], group_of[two], is_improving = b, a, True
    return [Source("place", seed // groups, group) for seed, group in enumerate(group_of)]
