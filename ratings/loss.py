"""How predictions are judged, by the backtest and by tuning alike."""

import math

# The share of a history, at its end, that is held back for judging.
LATER_SHARE = 0.3


def log_loss(chance: float) -> float:
    """The cost of having given this chance to what happened; finite even if that was none."""
    return -math.log(max(chance, 1e-12))
