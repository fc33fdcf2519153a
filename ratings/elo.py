"""Vscord's Elo: one update a match, whatever the margin."""

import math

START = 0.0
_STEP = 20
_SPREAD = 400


def win_chance(rating: float, opponent: float) -> float:
    return 1 / (1 + math.pow(10, (opponent - rating) / _SPREAD))


def change(rating1: float, rating2: float, score1: int, score2: int) -> float:
    """What player 1 gains and player 2 loses."""
    result = 0.5 if score1 == score2 else float(score1 > score2)
    return _STEP * (result - win_chance(rating1, rating2))
