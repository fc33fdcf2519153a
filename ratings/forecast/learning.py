"""From a history to its ladder's constants and its players' strengths."""

import math
from array import array
from collections.abc import Container, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from datetime import datetime
from itertools import groupby, product
from typing import Generic, TypeVar

import numpy as np
from threadpoolctl import threadpool_limits

from ratings.forecast.races import chances_to_win
from ratings.forecast.skills import Skills
from ratings.forecast.strength import DEFAULT_CONSTANTS, Constants, Strength
from ratings.match import Match, Player, by_day
from ratings.weights import Floats

_Item = TypeVar("_Item")

# Time and memory grow with the square of how many players are tracked together.
_ROOM = 1000
_ROOM_IN_A_TRIAL = 256
_MOST_TO_TRY_ON = 15_000
_FEWEST_TO_TRY_ON = 50
_PREDICTED_AT_ONCE = 32

_CHOICES = [
    Constants(*choice)
    for choice in product((0.4, 1.6, 6, 25), (0.004, 0.015, 0.06, 0.25), (0.03, 0.2, 1.2))
]
# Early predictions say more about a cold start than about the ladder.
_RUN_IN = 0.3
# Matches of one day are not independent, so each counts as this much of one.
_WEIGHT_OF_A_MATCH = 0.5
# How far the log of each constant is expected to lie from the default's.
_SPREAD_OF_LADDERS = 1.5


def one_thread() -> AbstractContextManager[object]:
    """Keep BLAS to one thread. The products are small, and more only wait for each other."""
    limit: AbstractContextManager[object] = threadpool_limits(1, "blas")
    return limit


def fit_constants(matches: Iterable[Match[Player]]) -> Constants:
    """Tune the forecast to a ladder, blending trial settings by how well each predicts winners."""
    history = [match for day in by_day(matches) for match in day][-_MOST_TO_TRY_ON:]
    if len(history) < _FEWEST_TO_TRY_ON:
        return DEFAULT_CONSTANTS
    logs = np.log(_CHOICES)
    prior_cost = np.square((logs - np.log(DEFAULT_CONSTANTS)) / _SPREAD_OF_LADDERS).sum(axis=1) / 2
    with one_thread():
        cost = prior_cost + _WEIGHT_OF_A_MATCH * _total_losses(history)
    blend = np.average(logs, axis=0, weights=np.exp(cost.min() - cost))
    return Constants(*np.exp(blend).tolist())


def learn_strengths(
    matches: Iterable[Match[Player]], constants: Constants
) -> dict[Player, Strength]:
    """Estimate each player's strength as of their last match, the latest to play first."""
    history = [match for day in by_day(matches) for match in day]
    learner = Learner(constants, history)
    with one_thread():
        learner.learn(history)
        return learner.every_strength()


class Learner(Generic[Player]):
    """Estimates players' strengths from matches that are fed to it oldest first.

    The `expected` matches only decide how much room it makes.
    """

    def __init__(self, constants: Constants, expected: Sequence[Match[Player]]) -> None:
        self._skills: Skills[Player] = Skills([constants], _room_for(expected, _ROOM))

    def learn(self, matches: Iterable[Match[Player]]) -> None:
        """Update the players' estimated strengths with some more matches."""
        for match in matches:
            self._skills.learn(match)

    def strengths(self, players: Sequence[Player], now: datetime | None = None) -> list[Strength]:
        """Estimate some known players together, as of `now` or else of their last matches."""
        [means], [covariance] = self._skills.joint(players)
        return [
            Strength(
                math.exp(means[slot]),
                1 / float(covariance[slot, slot]),
                self._skills.careers[player].idle_years(now) if now else 0.0,
                slot,
                array("f", covariance[slot, :slot].tobytes()),
            )
            for slot, player in enumerate(players)
        ]

    def every_strength(self) -> dict[Player, Strength]:
        """Estimate the tracked players together and the others each alone, the latest first."""
        careers, tracked = self._skills.careers, list(reversed(self._skills.tracked))
        found = dict(zip(tracked, self.strengths(tracked), strict=True))
        others = (player for player in careers if player not in found)
        for some in _batches(sorted(others, key=lambda p: careers[p].last_played, reverse=True)):
            for player, strength in zip(some, self.strengths(some), strict=True):
                found[player] = Strength(strength.rating, strength.certainty)
        return found


def _total_losses(history: Sequence[Match[Player]]) -> Floats:
    """Total the log loss of each trial setting of the forecast, predicting a history day by day."""
    skills: Skills[Player] = Skills(_CHOICES, _room_for(history, _ROOM_IN_A_TRIAL))
    total, seen = np.zeros(len(_CHOICES)), 0
    for day in by_day(history):
        if seen >= _RUN_IN * len(history):
            asked = [match for match in day if can_predict(match, skills.careers)]
            for (first_to, set_length), alike in groupby(sorted(asked, key=race_of), race_of):
                for some in _batches(list(alike)):
                    chances = chances_to_win(*_winners_gaps(skills, some), first_to, set_length)
                    total -= np.log(np.maximum(chances, 1e-6)).sum(axis=1)
        seen += len(day)
        if seen < len(history):  # Nothing is predicted from the last day, which may be huge.
            for match in day:
                skills.learn(match)
    return total


def can_predict(match: Match[Player], known: Container[Player]) -> bool:
    """Tell whether a match has a winner, and two players who have played before."""
    return match.score1 != match.score2 and match.player1 in known and match.player2 in known


def race_of(match: Match[Player]) -> tuple[int, int]:
    """Take the winner's score as the length of a match's race, and give the length of its sets."""
    return max(match.score1, match.score2), match.format.games_per_set


def _winners_gaps(skills: Skills[Player], matches: list[Match[Player]]) -> tuple[Floats, Floats]:
    """Give the mean and variance of each winner's lead, for each set of constants being tried."""
    players = [player for match in matches for player in (match.player1, match.player2)]
    mean, covariance = skills.joint(players)
    one = np.arange(0, len(players), 2)
    two = one + 1
    idle = np.array([skills.careers[player].idle_years(matches[0].played_at) for player in players])
    _, drift, form = np.transpose(_CHOICES)[:, :, None]
    uncertainty = covariance[:, one, one] + covariance[:, two, two] - 2 * covariance[:, one, two]
    side = np.sign([match.score1 - match.score2 for match in matches])
    variance = np.maximum(uncertainty, 0) + drift * (idle[one] + idle[two]) + form
    return side * (mean[:, one] - mean[:, two]), variance


def _room_for(matches: Sequence[Match[Player]], most: int) -> int:
    return min(len({player for m in matches for player in (m.player1, m.player2)}), most)


def _batches(items: list[_Item]) -> Iterator[list[_Item]]:
    return (items[at : at + _PREDICTED_AT_ONCE] for at in range(0, len(items), _PREDICTED_AT_ONCE))
