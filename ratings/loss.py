"""How predictions are judged, by the backtest and by tuning alike."""

import math

# The share of a history, at its end, that is held back for judging.
LATER_SHARE = 0.3


def log_loss(chance: float) -> float:
    """Compute the cost of having given this chance to what happened; finite even for 0."""
    return -math.log(max(chance, 1e-12))
