"""Reaching pass 50,000 in some dozens of long steps.

The shortcut is ours. Hiku's World Ranking makes every pass, as `passes.py` does.
"""

import math

import numpy as np

from ratings.weights import Floats
from ratings.world.compiled import Indices
from ratings.world.errors import Errors
from ratings.world.pairs import Pairs
from ratings.world.passes import PASSES, Schedule, make_passes
from ratings.world.step import END, PassSystem, take_step
from ratings.world.trail import Trail
from ratings.world.trust import SolverRun, doubts_of, is_torn, is_trusted, suspects

# Passes made literally before the first step. Five points make the method fourth order.
_OPENING = (28, 32, 37, 42, 48)
_FIRST_STRIDE, _SHORTEST_STRIDE, _LONGEST_STRIDE = 0.14, 1e-5, 0.4

# Errors and tolerances are in log ratings, so 1e-4 is 0.01%. This one is for a single pair.
_TOLERANCE = 8.5e-6
_MOST_TOLERANCES = 3
_HOPELESS_MEAN_ERROR = 0.01
# A group slides when its rating changes faster than this power of the number of passes.
_SLIDING_SPEED = 3
# Each slide takes short steps of its own, so the passes are quicker than following very many.
_MOST_SLIDES, _MOST_SHARE_OF_SLIDES = 30, 0.1

# The pull of a fresh match of 200 points, which a race to 100 stays under.
_STIFF_PULL = 0.2
_STIFF_LEEWAY = 0.005

# With fewer, making every pass is as quick.
_FEWEST_MATCHES = 6


def fast_ratings(matches: Schedule, pairs: Pairs, body: Indices) -> Floats | None:
    """Estimate the World ratings without making all 50,000 passes over the matches.

    None when making them all is safer or quicker.
    """
    if len(matches.one) < _FEWEST_MATCHES:
        return None
    # Very long matches tie their players so tightly that a rough linear solve loses the rest.
    leeway = _STIFF_LEEWAY if (matches.pull1 + matches.pull2).max() > _STIFF_PULL else 1.0
    problem = PassSystem(matches, pairs, body, 1 / np.bincount(body)[body], leeway)
    opening, budget = _opening(problem), _affordable_passes(len(matches.one))
    # Among many pairs, some kink in `level` keeps nearly every step short, and the errors small.
    tolerances = np.full(len(body), _TOLERANCE * len(pairs.low) ** (1 / 3))
    earlier = None
    while run := _run(problem, opening, tolerances, budget):
        if is_trusted(run, earlier):
            return None if is_torn(matches, run.logs) else np.exp(run.logs)
        tolerances[suspects(run, earlier, pairs)] /= 10
        budget, earlier = budget - run.passes, run
    return None


def _affordable_passes(matches: int) -> int:
    """Budget the passes that steps may make, at about a third of the cost of making all 50,000.

    A small ladder gets more, since as plain Python it is the passes that are dear.
    """
    literal_passes_for_each = 3.5 + 3000 / matches
    return max(int(PASSES / literal_passes_for_each / 3), 1600)


def _opening(problem: PassSystem) -> Trail:
    ratings, logs = np.ones(len(problem.body)), []
    for passes in np.diff(_OPENING, prepend=0).tolist():
        make_passes(*problem.matches, ratings, passes)
        logs.append(np.log(ratings))
    return Trail(np.log(_OPENING), np.array(logs))


def _run(problem: PassSystem, trail: Trail, tolerances: Floats, budget: int) -> SolverRun | None:
    """Step to pass 50,000. None if the steps stall, go astray or use up their budget of passes."""
    stride, passes = _FIRST_STRIDE, 0
    peaks, rough, whole = np.zeros((3, len(tolerances)))
    slid, stuck = np.zeros((2, len(tolerances)), bool)
    hopeless = _HOPELESS_MEAN_ERROR * len(peaks)
    most_slides = max(_MOST_SLIDES, _MOST_SHARE_OF_SLIDES * len(slid))
    while stride > _SHORTEST_STRIDE and passes < budget:
        now = float(trail.times[-1])
        steps_left = math.ceil((END - now) / min(stride, _LONGEST_STRIDE))
        stride = (END - now) / steps_left
        end = END if steps_left == 1 else now + stride
        step = take_step(tolerances, problem, trail, Errors(rough, whole), end)
        passes += step.passes
        if math.isnan(step.miss):
            stuck |= np.isnan(step.logs)
        elif step.miss < _MOST_TOLERANCES:
            rough, whole = step.errors
            peaks = np.maximum(peaks, np.abs(rough))
            slid |= np.abs(step.logs - trail.logs[-1]) > _SLIDING_SPEED * stride
            if peaks.sum() > hopeless or np.count_nonzero(slid) > most_slides:
                break
            if end == END:
                return SolverRun(step.logs - whole, doubts_of(whole, peaks, slid), stuck, passes)
            trail, whole = trail.extended(end, step.logs), whole + step.slip
        stride = _next_stride(stride, step.miss)
    return None


def _next_stride(stride: float, miss: float) -> float:
    """Choose the length of the solver's next step, from how far the last missed its prediction.

    It aims for half the tolerance, but gently: most large misses are one-off kinks in `level`.
    """
    if math.isnan(miss):
        return stride / 2
    change = math.pow(2 * miss + 1e-9, -0.12)
    return stride * min(max(change, 0.3), 1.6)
