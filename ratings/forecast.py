"""Who will win a race, and by how much, from two World ratings."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ratings.match import Player
from ratings.weights import level_weight, pair_strength, time_weight

__all__ = ["UNKNOWN", "Forecast", "Strength", "forecast", "helpful_opponents", "time_weight"]


class Strength(NamedTuple):
    """A player's mid rating and certainty, from their row of the World Ranking."""

    rating: float
    certainty: float


UNKNOWN = Strength(rating=1.0, certainty=0.0)


class Forecast(NamedTuple):
    win_chance: float
    likeliest: tuple[int, int]
    scores: Mapping[tuple[int, int], float]


def forecast(one: Strength, two: Strength, first_to: int) -> Forecast:
    """One race to `first_to` games, from player one's side."""
    spread = math.sqrt(0.05 + sum(0.1 / (side.certainty + 0.1) for side in (one, two)))
    noise = np.linspace(-4, 4, 41)
    odds = (math.log(one.rating / two.rating) + spread * noise)[:, None]
    weights = np.exp(-(noise**2) / 2)
    weights /= weights.sum()
    lost = np.arange(first_to)
    ways = np.concatenate(([0], np.cumsum(np.log((first_to + lost[:-1]) / lost[1:]))))
    win, lose = -np.logaddexp(0, -odds), -np.logaddexp(0, odds)
    wins = weights @ np.exp(ways + first_to * win + lost * lose)
    losses = weights @ np.exp(ways + first_to * lose + lost * win)
    scores = {(first_to, games): chance for games, chance in enumerate(wins.tolist())}
    scores |= {(games, first_to): chance for games, chance in enumerate(losses.tolist())}
    return Forecast(float(wins.sum()), max(scores, key=scores.__getitem__), scores)


def helpful_opponents(
    me: Strength,
    others: Mapping[Player, Strength],
    pair_points: Mapping[Player, float],
    count: int = 3,
) -> list[Player]:
    """Whom to play to tighten one's bounds most."""
    players = list(others)
    level = level_weight(me.rating, np.array([others[player].rating for player in players]))
    played = np.array([pair_points.get(player, 0.0) for player in players])
    gain = pair_strength(level * (played + 50)) - pair_strength(level * played)
    return [players[i] for i in np.argsort(-gain, kind="stable")[:count] if gain[i] > 0]
