"""One long step along the path that the passes take.

With x the log ratings, a pass is a map P. The step fits a polynomial p in log(passes made) through
the latest points and the unknown next one, and solves `p(t + 1) - p(t) = P(x) - x` for that point.
The Laplacian only guides the search; what counts as a solution is decided by the literal pass.
"""

import math
from typing import NamedTuple

import numpy as np

from ratings.weights import Floats
from ratings.world import laplacian
from ratings.world.compiled import Indices, kernel
from ratings.world.pairs import Pairs
from ratings.world.passes import Schedule, make_passes

_MOST_CORRECTIONS = 12
# About this share of the gap between prediction and solution is error in the solution.
_ERROR_SHARE = 0.1


class Ladder(NamedTuple):
    """`body` labels the connected sets of groups, and `body_size` counts each group's set."""

    matches: Schedule
    pairs: Pairs
    body: Indices
    body_size: Floats


class Trail(NamedTuple):
    """The latest points, one a row and oldest first: log passes, log ratings, estimated errors."""

    times: Floats
    logs: Floats
    errors: Floats

    def extended(self, time: float, logs: Floats, errors: Floats) -> "Trail":
        """Make the trail that has this point as its newest, and lacks the oldest."""
        return Trail(
            np.concatenate((self.times[1:], (time,))),
            np.concatenate((self.logs[1:], logs[None])),
            np.concatenate((self.errors[1:], errors[None])),
        )


class Step:
    """The equation for the point at `time`: `P(x) = (1 + lead) * x + past`."""

    def __init__(self, ladder: Ladder, trail: Trail, time: float) -> None:
        self._ladder, self._trail, self._time = ladder, trail, time
        self.prediction = _blend(_lagrange(trail.times, time), trail.logs)
        weights = _lagrange(np.append(trail.times[1:], time), math.log(math.exp(time) + 1))
        self._past_weights, self._lead = weights[:-1], float(weights[-1]) - 1
        self._past = _blend(self._past_weights, trail.logs[1:])
        # P's Jacobian is close to (1 - L/2) / (1 + L/2), which is where this factor comes from.
        self._damping = 1 / (1 + self._lead / 2)
        pairs, shift = ladder.pairs, self._lead * self._damping
        slopes = _slopes(*pairs, np.exp(self.prediction), np.empty(len(pairs.low)))
        self._system = laplacian.factor(pairs.low, pairs.high, slopes, shift, len(ladder.body))

    @property
    def stiffness(self) -> Floats:
        """Estimate the share of each group's own displacement that one pass takes back."""
        return np.maximum(self._system.degree, 0)

    def solve(self, accuracy: float) -> Floats:
        """Find the new log ratings by quasi-Newton iteration, at one pass a correction."""
        logs, results, corrections = self.prediction, [], []
        for _ in range(_MOST_CORRECTIONS):
            results.append(self._corrected(logs))
            corrections.append(results[-1] - logs)
            logs = results[-1] if len(results) < 3 else _anderson(results, corrections)
            if np.abs(corrections[-1]).max() < accuracy:
                return logs
        raise laplacian.Unsolvable

    def accept(self, logs: Floats) -> Trail:
        """Move on, carrying earlier errors through the linearised step and adding this one's."""
        before = self._trail.errors[-1]
        # A step's error has no known sign, so assume the one that makes matters worse.
        added = self._centred(np.copysign(logs - self.prediction, before)) * _ERROR_SHARE
        right = self._lead * added - _blend(self._past_weights, self._trail.errors[1:])
        errors = laplacian.solve(self._system, right * self._damping, 0.3, guess=before)
        return self._trail.extended(self._time, logs, self._centred(errors))

    def _corrected(self, logs: Floats) -> Floats:
        ratings = np.exp(logs)
        make_passes(*self._ladder.matches, ratings, 1)
        residual = (np.log(ratings) - (1 + self._lead) * logs - self._past) * self._damping
        smooth = laplacian.solve(self._system, residual, 0.2) * self._damping
        return self._centred(logs + smooth + residual / 2)

    def _centred(self, logs: Floats) -> Floats:
        """A pass keeps each body's sum of log ratings at 0, which a loose solve does not."""
        body = self._ladder.body
        return logs - np.bincount(body, logs).take(body) / self._ladder.body_size


def _anderson(results: list[Floats], corrections: list[Floats]) -> Floats:
    """The mix of the iterates so far whose corrections come nearest to cancelling.

    This rescues the iteration around very long matches, which the Laplacian describes badly.
    """
    changes = np.array(corrections[:-1]) - corrections[-1]
    overlaps = np.einsum("in,jn->ij", changes, changes)
    mix = np.linalg.lstsq(overlaps, -np.einsum("in,n->i", changes, corrections[-1]), 1e-10)[0]
    return results[-1] + _blend(mix, np.array(results[:-1]) - results[-1])


def _blend(weights: Floats, rows: Floats) -> Floats:
    # Not `@`, which would start BLAS threads on a large ladder.
    blended: Floats = np.einsum("i,in->n", weights, rows)
    return blended


def _lagrange(knots: Floats, at: float) -> Floats:
    """What each knot's value contributes to the interpolating polynomial's value at `at`."""
    points = knots.tolist()
    return np.array([math.prod([(at - q) / (p - q) for q in points if q != p]) for p in points])


@kernel
def _slopes(
    low: Indices, high: Indices, low_score: Floats, high_score: Floats, ratings: Floats, out: Floats
) -> Floats:
    """How fast each pair's deltas fall as their gap in log rating widens."""
    for pair in range(len(low)):
        a, b = ratings[low[pair]], ratings[high[pair]]
        underdog, favourite = low_score[pair], high_score[pair]
        if not a < b:
            underdog, favourite = favourite, underdog
        level = min(a, b) / max(a, b)
        out[pair] = math.sqrt(level) * (3 * level * favourite - underdog) * 0.0005
    return out
