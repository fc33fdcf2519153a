"""The pairs of groups that have met."""

from typing import NamedTuple

import numpy as np

from ratings.weights import Floats
from ratings.world.compiled import Indices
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
