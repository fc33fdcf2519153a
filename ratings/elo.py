"""Vscord's Elo: one update a match, whatever the margin.

The start, the step, the spread and both formulas are from Vscord's Elo page.
"""

import math

START = 0.0
_STEP = 20
_SPREAD = 400


def win_chance(rating: float, opponent: float) -> float:
    """Compute the expected result against `opponent`, from 0 to 1."""
    # Vscord's page prints a sum in this exponent. That is a misprint: the general formula on the
    # same page has the difference, and we follow that.
    return 1 / (1 + math.pow(10, (opponent - rating) / _SPREAD))


def change(rating1: float, rating2: float, score1: int, score2: int) -> float:
    """Compute what player 1 gains and player 2 loses, unrounded."""
    # Vscord's update: a win is 1, a draw a half and a loss 0.
    result = 0.5 if score1 == score2 else float(score1 > score2)
    return _STEP * (result - win_chance(rating1, rating2))
