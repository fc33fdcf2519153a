"""Reaching pass 50,000 without making 50,000 passes."""

from ratings.weights import Floats
from ratings.world.compiled import Indices
from ratings.world.pairs import Pairs
from ratings.world.passes import Schedule


def fast_ratings(matches: Schedule, pairs: Pairs, body: Indices) -> Floats | None:
    """The mid ratings, or None when only the literal passes can be trusted."""
    return None
