"""Splitting long careers into groups, which are then rated as separate players."""

from typing import NamedTuple

import numpy as np

from ratings.match import Player
from ratings.weights import Floats
from ratings.world.compiled import Indices, kernel
from ratings.world.history import History

# Hiku's grouping step: a group closes at over 2000 points, if over 1000 remain in older matches.
_FULL_GROUP = 2000
_SMALLEST_REMAINDER = 1000


class Groups(NamedTuple):
    """Careers cut into stretches (groups) that the World Ranking rates as separate players.

    `one` and `two` give each match's groups. `player` gives each group's player, and `body` the
    connected set of groups that it lies in.
    """

    one: Indices
    two: Indices
    player: Indices
    body: Indices

    @property
    def size(self) -> int:
        """Count the stretches of career that the World Ranking rates as separate players."""
        return len(self.player)

    @property
    def newest(self) -> Indices:
        """List each player's newest group. Groups are numbered from the newest match backwards."""
        return np.sort(np.unique(self.player, return_index=True)[1]).astype(np.uint32)


def split(history: History[Player]) -> Groups:
    """Cut each career into groups, from its newest match back: Hiku's grouping step.

    Hiku's program closes a group only between events. We close it between matches, which needs no
    time zone.
    """
    sides = np.column_stack((history.one, history.two)).ravel()
    points = np.repeat(history.points, 2)
    career = np.bincount(sides, points).astype(np.float64)
    group, current = np.empty_like(sides), np.empty(len(career), np.uint32)
    size = _assign(sides, points, career, np.zeros_like(career), current, group)
    player = np.empty(size, np.uint32)
    player[group] = sides
    one, two = group[0::2].copy(), group[1::2].copy()
    return Groups(one, two, player, _bodies(one, two, np.arange(size, dtype=np.uint32)))


@kernel
def _assign(
    sides: Indices, points: Floats, older: Floats, held: Floats, current: Indices, group: Indices
) -> int:
    """Fill `group` with the stretch of career that each side of a match is in; return how many."""
    size = 0
    for side in range(len(sides) - 1, -1, -1):
        player = sides[side]
        if held[player] == 0:
            current[player] = size
            size += 1
        group[side] = current[player]
        held[player] += points[side]
        older[player] -= points[side]
        if held[player] > _FULL_GROUP and older[player] > _SMALLEST_REMAINDER:
            held[player] = 0
    return size


@kernel
def _bodies(one: Indices, two: Indices, parent: Indices) -> Indices:
    """Label each group with the lowest one that a chain of matches links it to (union-find)."""
    for match in range(len(one)):
        a, b = one[match], two[match]
        while parent[a] != parent[b]:
            if parent[a] < parent[b]:
                a, b = b, a
            above = parent[a]
            parent[a] = parent[b]
            a = above
    for group in range(len(parent)):
        parent[group] = parent[parent[group]]
    return parent
