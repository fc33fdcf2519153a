"""How much a match tells the World Ranking. Each rule takes numbers or arrays of them."""

from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Amount = TypeVar("Amount", float, Floats)

SECONDS_A_YEAR = 365.25 * 24 * 60 * 60


def time_weight(years: Amount) -> Amount:
    """1 for a match played just now, a half after one year, a fifth after two."""
    return 1 / (years * years + 1)


def level_weight(one: Floats | float, two: Floats) -> Floats:
    """1 between equal ratings, less the further apart they are."""
    return np.minimum(one / two, two / one)


def pair_strength(match_strengths: Floats) -> Floats:
    """What one opponent adds to a player's certainty, given `time * level * points` summed."""
    return np.minimum(1, np.sqrt(match_strengths) / 10)
