"""A Kalman filter over all players' skills at once, run for one or many choices of constants.

A skill is a log rating: the player's own part, plus what their experience and their having come
back are worth on this ladder. A debutant's own part starts at the entry level. The two worths and
that level each have a slot, and are learnt with the rest.
"""

import math
from collections import OrderedDict
from collections.abc import Sequence
from datetime import datetime
from functools import lru_cache
from typing import Generic, NamedTuple

import numpy as np

from ratings.forecast.gaussians import Gaussians
from ratings.forecast.races import log_chance
from ratings.forecast.strength import Constants
from ratings.match import Match, Player
from ratings.weights import SECONDS_A_YEAR, Floats

_SHARED = _WORTH_OF_EXPERIENCE, _WORTH_OF_RETURNING, _ENTRY_LEVEL = range(3)
_VARIANCE_OF_WORTH = 0.05
_VARIANCE_OF_RETURNING = 0.08
# The variances that these gain in a year, so that what held for a ladder's first players fades.
_DRIFT_OF_ENTRY_LEVEL = 0.002
_DRIFT_OF_WORTH = 0.001
_EXPERIENCE_SCALE_IN_MATCHES = 5

_LOG_ODDS = np.linspace(-16, 16, 321)
_POWERS = np.array([np.ones_like(_LOG_ODDS), _LOG_ODDS, _LOG_ODDS**2])
# These keep the belief in a match's log odds within that grid, and wider than a step of it.
_WIDEST_GAP = 12
_LEAST_FORM = 0.01


class Career(NamedTuple):
    """How many matches a player has played, and when they last did."""

    matches: int
    last_played: datetime

    @property
    def experience(self) -> float:
        return math.log1p(self.matches / _EXPERIENCE_SCALE_IN_MATCHES)

    @property
    def returning(self) -> float:
        """Rises from 0 towards 1 within a few matches, far sooner than `experience` levels off."""
        return self.matches / (self.matches + 1)

    def idle_years(self, now: datetime) -> float:
        return (now - self.last_played).total_seconds() / SECONDS_A_YEAR


class Skills(Generic[Player]):
    """The Kalman filter that estimates every player's skill from their matches.

    Only the `room` latest players are tracked together. The rest keep a mean and a variance.
    """

    def __init__(self, choices: Sequence[Constants], room: int) -> None:
        self.careers: dict[Player, Career] = {}
        # Each one's slot, beginning with the player who has been idle longest.
        self.tracked: OrderedDict[Player, int] = OrderedDict()
        self._set_aside: dict[Player, tuple[Floats, Floats]] = {}
        self._room = room
        self._newcomer, self._drift, form = np.transpose(choices)
        self._form = np.maximum(form, _LEAST_FORM)
        self._beliefs = Gaussians(len(choices), len(_SHARED) + room)
        self._beliefs.replace(_WORTH_OF_EXPERIENCE, 0, _VARIANCE_OF_WORTH)
        self._beliefs.replace(_WORTH_OF_RETURNING, 0, _VARIANCE_OF_RETURNING)
        self._latest: datetime | None = None

    def learn(self, match: Match[Player]) -> None:
        """Update the estimated skills with the score of the next match."""
        now, one, two = match.played_at, match.player1, match.player2
        self._age_ladder(now)
        if two in self.tracked:  # Or else making room for `one` might set `two` aside.
            self.tracked.move_to_end(two)
        (slot1, career1), (slot2, career2) = self._enter(one, now), self._enter(two, now)
        mean, variance, with_each = self._beliefs.weighted_sum(
            [slot1, slot2, _WORTH_OF_EXPERIENCE, _WORTH_OF_RETURNING],
            [1, -1, career1.experience - career2.experience, career1.returning - career2.returning],
        )
        evidence = _log_likelihood(*match.evidence)
        self._beliefs.update(with_each, *_belief_change(mean, variance + self._form, evidence))

    def joint(self, players: Sequence[Player]) -> tuple[Floats, Floats]:
        """Give the means and covariance of some known players' skills, as of their last matches.

        They are measured from the entry level, so a debutant's mean is always 0.
        """
        slots = [self.tracked.get(player, _WORTH_OF_EXPERIENCE) for player in players]
        mean, covariance = self._beliefs.joint([*slots, *_SHARED])
        for at, player in enumerate(players):
            if player not in self.tracked:
                covariance[:, at] = covariance[:, :, at] = 0
                mean[:, at], covariance[:, at, at] = self._set_aside[player]
        careers, count = [self.careers[player] for player in players], len(players)
        shares = np.array([(it.experience, it.returning, -1) for it in careers], np.float32)
        shares = shares.reshape(count, len(_SHARED))
        rows = covariance[:, :count] + shares @ covariance[:, count:]
        return (
            mean[:, :count] + mean[:, count:] @ shares.T,
            rows[:, :, :count] + rows[:, :, count:] @ shares.T,
        )

    def _age_ladder(self, now: datetime) -> None:
        if self._latest and now > self._latest:
            years = (now - self._latest).total_seconds() / SECONDS_A_YEAR
            self._beliefs.widen(_ENTRY_LEVEL, _DRIFT_OF_ENTRY_LEVEL * years)
            self._beliefs.widen(_WORTH_OF_EXPERIENCE, _DRIFT_OF_WORTH * years)
        self._latest = now

    def _enter(self, player: Player, now: datetime) -> tuple[int, Career]:
        """Age a player's skill to a match's time. Returns its index, and their career so far."""
        if player not in self.tracked:
            slot = self._free_slot()
            if player in self._set_aside:
                self._beliefs.replace(slot, *self._set_aside.pop(player))
            else:
                self._beliefs.branch(slot, _ENTRY_LEVEL, self._newcomer)
            self.tracked[player] = slot
        self.tracked.move_to_end(player)
        career = self.careers.get(player) or Career(0, now)
        if now > career.last_played:
            self._beliefs.widen(self.tracked[player], self._drift * career.idle_years(now))
        self.careers[player] = Career(career.matches + 1, now)
        return self.tracked[player], career

    def _free_slot(self) -> int:
        if len(self.tracked) < self._room:
            return len(_SHARED) + len(self.tracked)
        idlest, slot = self.tracked.popitem(last=False)
        self._set_aside[idlest] = self._beliefs.marginal(slot)
        return slot


@lru_cache(maxsize=4096)
def _log_likelihood(won: int, lost: int, set_length: int) -> Floats:
    return won * log_chance(_LOG_ODDS, set_length) + lost * log_chance(-_LOG_ODDS, set_length)


def _belief_change(mean: Floats, variance: Floats, evidence: Floats) -> tuple[Floats, Floats]:
    """Work out how a score moves the belief in its log odds, by summing over them.

    Returns the change of mean over the variance, and the loss of variance over its square.
    """
    mean, precision = np.minimum(np.maximum(mean, -_WIDEST_GAP), _WIDEST_GAP), 1 / variance
    log_density = np.array((mean * precision, precision * -0.5)).T @ _POWERS[1:] + evidence
    log_density -= log_density.max(axis=1, keepdims=True)
    total, first, second = _POWERS @ np.exp(log_density, out=log_density).T
    new_mean = first / total
    lost = np.maximum(variance - (second / total - new_mean**2), 0)
    return (new_mean - mean) * precision, lost * precision**2
