"""The pairs of groups that have met."""

from typing import NamedTuple

import numpy as np

from ratings.weights import Floats
from ratings.world.compiled import Indices, loop, subroutine
from ratings.world.groups import Groups
from ratings.world.laplacian import sweep_order


class Pairs(NamedTuple):
    """The total scores of each pair of groups that has met, as columns.

    They are in `sweep_order`, with `low < high`. A side's score is its `time * score`, summed.
    """

    low: Indices
    high: Indices
    low_score: Floats
    high_score: Floats


def sum_by_pair(groups: Groups, score1: Floats, score2: Floats) -> Pairs:
    """Total the time-weighted scores between each two opponents, for the World Ranking's solver."""
    low, high = np.minimum(groups.one, groups.two), np.maximum(groups.one, groups.two)
    keys, pair = np.unique(low.astype(np.int64) * groups.size + high, return_inverse=True)
    in_order = groups.one < groups.two
    by_low = Pairs(
        (keys // groups.size).astype(np.uint32),
        (keys % groups.size).astype(np.uint32),
        np.bincount(pair, np.where(in_order, score1, score2)).astype(np.float64),
        np.bincount(pair, np.where(in_order, score2, score1)).astype(np.float64),
    )
    order = sweep_order(by_low.low, by_low.high, groups.size)
    return Pairs._make(column[order] for column in by_low)


@subroutine
def slopes(pairs: Pairs, logs: Floats) -> Floats:
    """Compute how fast a pass's rating change between two opponents falls as their gap widens."""
    low, high, low_score, high_score = pairs
    root, found = np.exp(logs / 2), np.empty(len(low))
    _fill_slopes(low, high, low_score, high_score, root, 1 / root, found)
    return found


@loop
def _fill_slopes(
    low: Indices,
    high: Indices,
    low_score: Floats,
    high_score: Floats,
    root: Floats,
    inverse: Floats,
    found: Floats,
) -> None:
    for pair in range(len(low)):
        up, down = root[low[pair]] * inverse[high[pair]], root[high[pair]] * inverse[low[pair]]
        root_level, underdog, favourite = up, low_score[pair], high_score[pair]
        if not up < down:
            root_level, underdog, favourite = down, favourite, underdog
        found[pair] = root_level * (3 * root_level * root_level * favourite - underdog) * 0.0005
