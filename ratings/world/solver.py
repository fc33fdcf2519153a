"""Reaching pass 50,000 in some dozens of long steps, and deciding whether to trust the result.

The shortcut is ours. Hiku's World Ranking makes every pass, as `passes.py` does.
"""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ratings.weights import Floats
from ratings.world.compiled import Indices
from ratings.world.laplacian import Unsolvable
from ratings.world.pairs import Pairs
from ratings.world.passes import PASSES, Schedule, make_passes
from ratings.world.step import Ladder, Step, Trail

# Passes made literally before the first step. Five points make the method fourth order.
_OPENING = (28, 32, 37, 42, 48)
_END = math.log(PASSES)
_FIRST_STRIDE, _SHORTEST_STRIDE, _LONGEST_STRIDE = 0.14, 1e-5, 0.4

# Errors and tolerances are in log ratings, so 5e-4 is 0.05%.
_TOLERANCES = (1e-4, 1e-5, 1e-6, 1e-7)
_TRUSTED_ERROR = 5e-4
# An error that was ever this large may have changed the path, however well it then faded.
_TRUSTED_PEAK = 1e-2


class _Run(NamedTuple):
    logs: Floats
    trusted: bool


def fast_ratings(matches: Schedule, pairs: Pairs, body: Indices) -> Floats | None:
    """Estimate the mid ratings, or give None when the literal passes are safer or quicker.

    A run is believed if its own error estimate is small, or if a looser run agrees with it.
    """
    ladder = Ladder(matches, pairs, body, np.bincount(body)[body].astype(np.float64))
    opening, budget = _opening(ladder), _step_budget(len(matches.one))
    looser = np.full(len(body), np.inf)
    for tolerance in _TOLERANCES:
        if (run := _run(ladder, opening, tolerance, budget)) is None:
            return None
        if run.trusted or np.abs(run.logs - looser).max() < _TRUSTED_ERROR:
            return np.exp(run.logs)
        looser = run.logs
    return None


def _step_budget(matches: int) -> Iterator[int]:
    """As many steps as would cost what the literal passes cost, shared between all runs."""
    passes_a_step = 10 + 20_000 / matches
    return iter(range(int(PASSES / passes_a_step)))


def _opening(ladder: Ladder) -> Trail:
    ratings, logs = np.ones(len(ladder.body)), []
    for passes in np.diff(_OPENING, prepend=0).tolist():
        make_passes(*ladder.matches, ratings, passes)
        logs.append(np.log(ratings))
    return Trail(np.log(_OPENING), np.array(logs), np.zeros_like(logs))


def _run(ladder: Ladder, trail: Trail, tolerance: float, budget: Iterator[int]) -> _Run | None:
    stride, peak = _FIRST_STRIDE, 0.0
    for _ in budget:
        trail, stride = _advance(ladder, trail, stride, tolerance)
        error = float(np.abs(trail.errors[-1]).max())
        peak = max(peak, error)
        if trail.times[-1] == _END:
            return _Run(trail.logs[-1], error < _TRUSTED_ERROR and peak < _TRUSTED_PEAK)
        if stride < _SHORTEST_STRIDE:
            break
    return None


def _advance(ladder: Ladder, trail: Trail, stride: float, tolerance: float) -> tuple[Trail, float]:
    """Try one step. Returns the trail (unchanged if the step failed) and the stride to try next."""
    now = float(trail.times[-1])
    steps_left = math.ceil((_END - now) / stride)
    stride = (_END - now) / steps_left
    time = _END if steps_left == 1 else now + stride
    # Errors fade: the earlier they are made, and the more firmly their group is held, the more.
    slack = min(300, 15 * PASSES / math.exp(time))
    try:
        with np.errstate(over="raise", invalid="raise", divide="raise"):
            step = Step(ladder, trail, time)
            logs = step.solve(accuracy=tolerance * slack / 30)
            allowed = np.minimum(slack, 1 + 3 * (PASSES - math.exp(now)) * step.stiffness)
            miss = float((np.abs(logs - step.prediction) / allowed).max()) / tolerance
            reached = step.accept(logs) if miss < 3 else trail
            return reached, _next_stride(stride, miss)
    except (Unsolvable, FloatingPointError, np.linalg.LinAlgError):
        return trail, stride / 2


def _next_stride(stride: float, miss: float) -> float:
    """Aim for half the tolerance, but gently: most large misses are one-off kinks in `level`."""
    change = math.pow(2 * miss + 1e-9, -0.12)
    return min(stride * min(max(change, 0.3), 1.6), _LONGEST_STRIDE)
