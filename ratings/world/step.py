"""One long step along the path that the passes take.

With x the log ratings, a pass is a map P. The step fits a polynomial p in log(passes made) through
the latest points and the unknown next one, and solves `p(t + 1) - p(t) = P(x) - x` for that point.
The Laplacian only guides the search; what counts as a solution is decided by the literal pass.
"""

import math
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from ratings.weights import Floats
from ratings.world import laplacian
from ratings.world.compiled import Indices, kernel, subroutine
from ratings.world.pairs import Pairs
from ratings.world.passes import Schedule, make_passes

_MOST_CORRECTIONS = 12
# About this share of the gap between prediction and solution is error in the solution.
_ERROR_SHARE = 0.1


class PassSystem(NamedTuple):
    """A ladder's matches in the forms that the World Ranking's fast solver needs.

    `bodies` labels each group's connected set, and gives its share of that set. `leeway` scales
    the residual that a linear solve may leave.
    """

    matches: Schedule
    pairs: Pairs
    bodies: tuple[Indices, Floats]
    leeway: float


class Trail(NamedTuple):
    """The World Ranking solver's last few estimates, from which it predicts the next.

    Each has the log of the passes made so far, the log ratings and their errors; oldest first.
    """

    times: Floats
    logs: Floats
    errors: Floats

    def extended(self, time: float, logs: Floats, errors: Floats) -> "Trail":
        """Return the solver's recent log ratings with a new set added and the oldest dropped."""
        return Trail(
            np.concatenate((self.times[1:], (time,))),
            np.concatenate((self.logs[1:], logs[None])),
            np.concatenate((self.errors[1:], errors[None])),
        )


class Step:
    """One jump of the World Ranking's fast solver, in place of many passes over the matches.

    It solves `P(x) = (1 + lead) * x + past` for the point at `time`.
    """

    def __init__(self, problem: PassSystem, trail: Trail, time: float) -> None:
        self._problem, self._trail, self._time = problem, trail, time
        self.prediction, self._past, self._past_errors, self._lead = _extrapolate(*trail, time)
        # P's Jacobian is close to (1 - L/2) / (1 + L/2), which is where this factor comes from.
        self._damping = 1 / (1 + self._lead / 2)
        pairs, shift = problem.pairs, self._lead * self._damping
        slopes = _slopes(*pairs, self.prediction)
        self._system = laplacian.factor(pairs.low, pairs.high, slopes, shift, len(self.prediction))

    def solve(self, accuracy: Floats, budget: Iterator[int]) -> Floats:
        """Find the new log ratings by quasi-Newton iteration.

        Each correction makes one pass and takes an item from `budget`, as does each mixing.
        """
        tries, results = [self.prediction], []
        for _ in islice(budget, _MOST_CORRECTIONS):
            result, correction = self._corrected(tries[-1], accuracy)
            if not math.isfinite(correction):
                break
            results.append(result)
            if len(results) > 2:
                result = _anderson(tries, results)
                next(budget, None)
            tries.append(result)
            if correction < 1:
                return tries[-1]
        raise laplacian.Unsolvable

    def miss(self, logs: Floats, tolerances: Floats, fading: float, slack: float) -> float:
        """Measure how far the solved ratings lie from those predicted, to judge the step's length.

        The result is the worst group's distance, in multiples of its tolerance.
        A group gets a further tolerance for each `1 / fading` of its displacement that a pass
        takes back, up to `slack` of them.
        """
        return _worst_miss(logs, self.prediction, tolerances, self._system.degree, fading, slack)

    def accept(self, logs: Floats) -> Trail:
        """Return the solver's history with this step's log ratings and their estimated errors."""
        before, bodies = self._trail.errors[-1], self._problem.bodies
        right = _new_error(logs, self.prediction, before, *bodies) * self._lead - self._past_errors
        accuracy = 0.3 * self._problem.leeway
        errors = laplacian.solve(self._system, right * self._damping, accuracy, guess=before)
        return self._trail.extended(self._time, logs, _centred(errors, *bodies))

    def _corrected(self, logs: Floats, accuracy: Floats) -> tuple[Floats, float]:
        """Return a better guess at the log ratings, and its largest move in units of `accuracy`."""
        ratings = np.exp(logs)
        make_passes(*self._problem.matches, ratings, 1)
        residual = _residual(ratings, logs, self._past, self._lead, self._damping)
        smooth = laplacian.solve(self._system, residual, 0.2 * self._problem.leeway)
        return _moved(logs, smooth, residual, self._damping, accuracy, *self._problem.bodies)


def _anderson(tries: list[Floats], results: list[Floats]) -> Floats:
    """Mix the iterates so that their corrections nearly cancel (Anderson acceleration).

    This rescues the iteration around very long matches, which the Laplacian describes badly.
    """
    corrections = np.array(results) - tries
    changes = corrections[:-1] - corrections[-1]
    overlaps = np.einsum("in,jn->ij", changes, changes)
    mix = np.linalg.lstsq(overlaps, -np.einsum("in,n->i", changes, corrections[-1]), 1e-10)[0]
    return results[-1] + _blend(mix, np.array(results[:-1]) - results[-1])


@kernel
def _extrapolate(
    times: Floats, logs: Floats, errors: Floats, time: float
) -> tuple[Floats, Floats, Floats, float]:
    """Predict the log ratings at the end of a solver step, from the steps before it.

    Also returns the terms of `Step`'s equation: `past` for the ratings and their errors; `lead`.
    """
    knots = np.array([times[point] if point else time for point in range(len(times))])
    a_pass_later = _lagrange(knots, math.log(math.exp(time) + 1))
    lead, a_pass_later[0] = a_pass_later[0] - 1, 0
    prediction = _blend(_lagrange(times, time), logs)
    return prediction, _blend(a_pass_later, logs), _blend(a_pass_later, errors), lead


@subroutine
def _blend(weights: Floats, rows: Floats) -> Floats:
    total = np.zeros(rows.shape[1])
    for row in range(len(weights)):
        total += weights[row] * rows[row]
    return total


@subroutine
def _lagrange(knots: Floats, at: float) -> Floats:
    """Weigh each knot's value in the interpolating polynomial's value at `at`."""
    weights = np.ones(len(knots))
    for own in range(len(knots)):
        for other in range(len(knots)):
            if other != own:
                weights[own] *= (at - knots[other]) / (knots[own] - knots[other])
    return weights


@kernel
def _slopes(
    low: Indices, high: Indices, low_score: Floats, high_score: Floats, logs: Floats
) -> Floats:
    """Compute how fast a pass's rating change between two opponents falls as their gap widens."""
    root = np.exp(logs / 2)
    inverse, slopes = 1 / root, np.empty(len(low))
    for pair in range(len(low)):
        up, down = root[low[pair]] * inverse[high[pair]], root[high[pair]] * inverse[low[pair]]
        underdog, favourite = low_score[pair], high_score[pair]
        if not up < down:
            underdog, favourite = favourite, underdog
        root_level = min(up, down)
        slopes[pair] = root_level * (3 * root_level**2 * favourite - underdog) * 0.0005
    return slopes


@kernel
def _residual(ratings: Floats, logs: Floats, past: Floats, lead: float, damping: float) -> Floats:
    residual: Floats = (np.log(ratings) - (1 + lead) * logs - past) * damping
    return residual


@kernel
def _moved(
    logs: Floats,
    smooth: Floats,
    residual: Floats,
    damping: float,
    accuracy: Floats,
    body: Indices,
    share: Floats,
) -> tuple[Floats, float]:
    moved = _centre(logs + smooth * damping + residual / 2, body, share)
    return moved, (np.abs(moved - logs) / accuracy).max()


@kernel
def _worst_miss(
    logs: Floats,
    prediction: Floats,
    tolerances: Floats,
    degree: Floats,
    fading: float,
    slack: float,
) -> float:
    allowed = tolerances * np.minimum(slack, 1 + fading * np.maximum(degree, 0))
    worst: float = (np.abs(logs - prediction) / allowed).max()
    return worst


@kernel
def _new_error(
    logs: Floats, prediction: Floats, before: Floats, body: Indices, share: Floats
) -> Floats:
    """Estimate a step's error. Its sign is unknown, so take the one that makes matters worse."""
    return _centre(np.copysign(logs - prediction, before) * _ERROR_SHARE, body, share)


@subroutine
def _centre(logs: Floats, body: Indices, share: Floats) -> Floats:
    """Shift each body's log ratings to sum to 0, as a pass keeps them but a solve may not."""
    sums = np.zeros(len(logs))
    for group in range(len(logs)):
        sums[body[group]] += logs[group]
    for group in range(len(logs)):
        logs[group] -= sums[body[group]] * share[group]
    return logs


_centred = kernel(_centre)
