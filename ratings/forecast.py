"""Who will win a race, and by how much, from two World ratings.

The model is ours: it is no part of Hiku's World Ranking.
"""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from ratings.match import Player
from ratings.weights import Amount, Floats, level_weight, pair_strength, time_weight

_POINTS_IN_A_MATCH = 30
# A day's form: what stays unknown between the best-known players. A fit cannot tell it from doubt.
_FORM_VARIANCE = 0.01


class Strength(NamedTuple):
    """A player's World mid rating and certainty, and the years since their last match."""

    rating: float
    certainty: float
    idle_years: float = 0.0


UNKNOWN = Strength(rating=1.0, certainty=0.0)


class Constants(NamedTuple):
    """Fitted by `python -m tests.benchmarks.forecast --fit`. Variances are of a game's log odds."""

    trust: float = 0.92
    half_trust_certainty: float = 0.18
    doubt_variance: float = 0.14
    idle_variance: float = 0.37
    gap_variance: float = 0.075


FITTED = Constants()


class Forecast(NamedTuple):
    """From player one's side. `scores` holds the chance of every way that the race can end."""

    win_chance: float
    scores: Mapping[tuple[int, int], float]


def forecast(
    one: Strength, two: Strength, first_to: int, constants: Constants = FITTED
) -> Forecast:
    """Predict one race to `first_to` games."""
    gap = _gap(one, two, constants)
    doubt = _doubt(one, constants) + _doubt(two, constants)
    return race(gap, _variance(gap, doubt, constants), first_to)


def likeliest_score(one: Strength, two: Strength, first_to: int) -> tuple[int, int]:
    """Find the likeliest score if both players are as strong as we think.

    Doubt is left out, as it would make that a shut-out for any two newcomers.
    """
    scores = race(_gap(one, two, FITTED), _FORM_VARIANCE, first_to).scores
    return max(scores, key=scores.__getitem__)


def race(log_odds: float, variance: float, first_to: int) -> Forecast:
    """Predict a race whose games share one chance, from the mean and variance of its log odds.

    That chance is taken to follow the beta distribution with those moments, which gives every
    score in closed form. A variance near 0 makes the games independent.
    """
    if first_to < 1:
        raise ValueError(f"a race is to 1 game or more, not {first_to}")
    wins, losses = _endings(log_odds, variance, first_to)
    scores = {(first_to, conceded): chance for conceded, chance in enumerate(wins.tolist())}
    scores |= {(taken, first_to): chance for taken, chance in enumerate(losses.tolist())}
    win_chance = float(wins.sum() / (wins.sum() + losses.sum()))
    return Forecast(win_chance, scores)


def win_chances(players: Sequence[Strength], first_to: int) -> Floats:
    """Give the chance that the player of each row beats that of each column, as `forecast` does."""
    skills = np.array([skill(player) for player in players])
    doubts = np.array([_doubt(player, FITTED) for player in players])
    chances = np.empty((len(players), len(players)))
    for row in range(len(players)):
        gap = skills[row] - skills
        variance = _variance(gap, doubts[row] + doubts, FITTED)
        wins, losses = _endings(gap[:, None], variance[:, None], first_to)
        chances[row] = wins.sum(axis=1) / (wins + losses).sum(axis=1)
    return chances


def skill(player: Strength) -> float:
    """Give the log rating that forecasts go by, and so the order of seeds."""
    return _log_skill(player, FITTED)


def helpful_opponents(
    me: Strength,
    others: Mapping[Player, Strength],
    pair_points: Mapping[Player, float],
    count: int = 3,
) -> list[Player]:
    """List whom to play to tighten one's bounds most, best first; among equals, the better known.

    `pair_points` is `time_weight * points`, summed over the matches against each opponent so far.
    Those who can add nothing more are left out.
    """
    players = sorted(others, key=lambda player: -others[player].certainty)
    skills = np.exp([_log_skill(others[player], FITTED) for player in players])
    level = level_weight(math.exp(_log_skill(me, FITTED)), skills)
    played = np.array([pair_points.get(player, 0.0) for player in players])
    gain = pair_strength(level * (played + _POINTS_IN_A_MATCH)) - pair_strength(level * played)
    return [players[i] for i in np.argsort(-gain, kind="stable")[:count] if gain[i] > 0]


def _gap(one: Strength, two: Strength, constants: Constants) -> float:
    return _log_skill(one, constants) - _log_skill(two, constants)


def _log_skill(player: Strength, constants: Constants) -> float:
    """Drawn towards the average when little is known: a single 1-0 win earns a high mid rating."""
    known = player.certainty / (player.certainty + constants.half_trust_certainty)
    return constants.trust * known * math.log(player.rating)


def _doubt(player: Strength, constants: Constants) -> float:
    faded = 1 - time_weight(player.idle_years)
    return constants.doubt_variance / (player.certainty + 0.1) + constants.idle_variance * faded


def _variance(gap: Amount, doubt: Amount, constants: Constants) -> Amount:
    return _FORM_VARIANCE + doubt + constants.gap_variance * gap * gap


def _endings(log_odds: Amount, variance: Amount, first_to: int) -> tuple[Floats, Floats]:
    """Give the chances of winning, and of losing, with 0, 1, 2... games to the loser."""
    ours, theirs = (0.5 + (1 + np.exp(side)) / variance for side in (log_odds, -log_odds))
    return _wins(ours, theirs, first_to), _wins(theirs, ours, first_to)


def _wins(ours: Floats, theirs: Floats, first_to: int) -> Floats:
    """Give the chance of winning while conceding 0, 1, 2... games (beta negative binomial)."""
    games = np.arange(first_to)
    shut_out = np.log((ours + games) / (ours + theirs + games)).sum(axis=-1, keepdims=True)
    orders = (first_to + games) / (games + 1)
    one_more = np.log(orders * (theirs + games) / (ours + theirs + first_to + games))
    chances: Floats = np.exp(shut_out + one_more.cumsum(axis=-1) - one_more)
    return chances
