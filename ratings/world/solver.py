"""Reaching pass 50,000 in some dozens of long steps, and deciding whether to trust the result.

The shortcut is ours. Hiku's World Ranking makes every pass, as `passes.py` does.
"""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ratings.weights import Floats
from ratings.world.compiled import Indices
from ratings.world.laplacian import Unsolvable
from ratings.world.pairs import Pairs
from ratings.world.passes import PASSES, Schedule, make_passes
from ratings.world.step import PassSystem, Step, Trail

# Passes made literally before the first step. Five points make the method fourth order.
_OPENING = (28, 32, 37, 42, 48)
_END = math.log(PASSES)
_FIRST_STRIDE, _SHORTEST_STRIDE, _LONGEST_STRIDE = 0.14, 1e-5, 0.4
# Two runs that take the same strides agree whether or not they are right.
_LONGEST_FURTHER_STRIDE = 0.25

# Errors and tolerances are in log ratings, so 5e-4 is 0.05%.
_TOLERANCE = 1e-4
# For the groups that a further run refines, and for the rest.
_FURTHER_TOLERANCES = ((1e-5, 8e-4), (1e-6, 1e-4))
_TRUSTED_ERROR = 5e-4
# If a run is not trusted, every group over this is checked, since an estimate can be low.
_SUSPECT_ERROR = 1.5e-4
_AGREEMENT = 4e-4
# Runs that differ by more than this many times their estimates have shown one of them wrong.
_UNDERESTIMATE = 4
# A large error may have changed the path, however well it then fades.
_SHARE_OF_PEAK_KEPT = 1 / 30
_HOPELESS_IN_TOLERANCES = 300

# The pull of a fresh match of 200 points, which a race to 100 stays under.
_STIFF_PULL = 0.2
# The heaviest pair against the lightest. 150 years of football reach about half of this.
_STIFF_RATIO = 300_000
_STIFF_LEEWAY = 0.005

# No run takes fewer.
_FEWEST_CORRECTIONS = 40


class _Run(NamedTuple):
    logs: Floats
    errors: Floats


def fast_ratings(matches: Schedule, pairs: Pairs, body: Indices) -> Floats | None:
    """Estimate the World ratings without making all 50,000 passes over the matches.

    None when making them all is safer or quicker.
    """
    if (budget := _affordable_corrections(len(matches.one))) < _FEWEST_CORRECTIONS:
        return None
    leeway = _STIFF_LEEWAY if _is_stiff(matches, pairs) else 1.0
    problem = PassSystem(matches, pairs, (body, 1 / np.bincount(body)[body]), leeway)
    run = partial(_run, problem, _opening(problem), iter(range(budget)))
    with np.errstate(all="ignore"):  # A step that overflows is simply not accepted.
        first = run(_LONGEST_STRIDE, np.full(len(body), _TOLERANCE))
        logs = _checked(first, partial(run, _LONGEST_FURTHER_STRIDE), pairs) if first else None
    return None if logs is None else np.exp(logs)


def _checked(first: _Run, run: Callable[[Floats], _Run | None], pairs: Pairs) -> Floats | None:
    """Return the fast solver's log ratings, solving doubtful ones again more finely; or None.

    A group is settled when two runs agree, or its own error estimate is very small and the two
    estimates together can account for the gap. One that was not in doubt stays so only while
    further runs agree with it.
    """
    if first.errors.max() < _TRUSTED_ERROR:
        return first.logs
    logs, errors, unsettled = first.logs, first.errors, first.errors > _SUSPECT_ERROR
    for fine, loose in _FURTHER_TOLERANCES:
        refined = _with_opponents(unsettled, pairs)
        if not (again := run(np.where(refined, fine, loose))):
            return None
        gap = np.abs(again.logs - logs)
        unsettled &= (gap > _AGREEMENT) & (again.errors > _SUSPECT_ERROR)
        unsettled |= refined & (gap > _AGREEMENT + _UNDERESTIMATE * (errors + again.errors))
        # An estimate follows one direction of error, and can miss a group that slides in another.
        unsettled |= ~refined & (gap > _AGREEMENT)
        logs, errors = np.where(refined, again.logs, logs), np.where(refined, again.errors, errors)
        if not unsettled.any():
            return logs
    return None


def _with_opponents(groups: NDArray[np.bool_], pairs: Pairs) -> NDArray[np.bool_]:
    """Add to some groups those whom they have met, whose errors they inherit."""
    met, wider = groups[pairs.low] | groups[pairs.high], groups.copy()
    wider[pairs.low[met]] = wider[pairs.high[met]] = True
    return wider


def _is_stiff(matches: Schedule, pairs: Pairs) -> bool:
    """Tell whether a ladder has ties so strong that its linear systems must be solved closely.

    Groups tied together by heavy pairs, and to the rest by light ones, drift as one. That drift
    hardly shows in a residual, so a rough solve misses it in both the ratings and their errors.
    """
    weights = pairs.low_score + pairs.high_score
    heaviest_match = (matches.pull1 + matches.pull2).max()
    return bool(heaviest_match > _STIFF_PULL or weights.max() > _STIFF_RATIO * weights.min())


def _affordable_corrections(matches: int) -> int:
    """Budget the fast solver's iterations, at a third of the cost of making all 50,000 passes."""
    passes_a_correction = 4.5 + 5500 / (matches + 8)
    return int(PASSES / passes_a_correction / 3)


def _opening(problem: PassSystem) -> Trail:
    ratings, logs = np.ones(len(problem.bodies[0])), []
    for passes in np.diff(_OPENING, prepend=0).tolist():
        make_passes(*problem.matches, ratings, passes)
        logs.append(np.log(ratings))
    return Trail(np.log(_OPENING), np.array(logs), np.zeros_like(logs))


def _run(
    problem: PassSystem, trail: Trail, budget: Iterator[int], longest: float, tolerances: Floats
) -> _Run | None:
    stride, peaks = _FIRST_STRIDE, np.zeros(len(tolerances))
    hopeless = _HOPELESS_IN_TOLERANCES * tolerances.max()
    while stride > _SHORTEST_STRIDE and peaks.max() < hopeless:
        trail, stride = _advance(problem, trail, min(stride, longest), tolerances, budget)
        errors = np.abs(trail.errors[-1])
        peaks = np.maximum(peaks, errors)
        if trail.times[-1] == _END:
            return _Run(trail.logs[-1], np.maximum(errors, peaks * _SHARE_OF_PEAK_KEPT))
    return None


def _advance(
    problem: PassSystem, trail: Trail, stride: float, tolerances: Floats, budget: Iterator[int]
) -> tuple[Trail, float]:
    """Try to jump the World ratings many passes ahead.

    Returns the solver's history (unchanged if the jump failed) and the length of jump to try next.
    """
    now = float(trail.times[-1])
    steps_left = math.ceil((_END - now) / stride)
    stride = (_END - now) / steps_left
    time = _END if steps_left == 1 else now + stride
    # Errors fade: the earlier they are made, and the more firmly their group is held, the more.
    slack = min(300, 15 * PASSES / math.exp(time))
    step = Step(problem, trail, time)
    try:
        logs = step.solve(accuracy=tolerances * (slack / 30), budget=budget)
        miss = step.miss(logs, tolerances, 3 * (PASSES - math.exp(now)), slack)
        return step.accept(logs) if miss < 3 else trail, _next_stride(stride, miss)
    except (Unsolvable, np.linalg.LinAlgError):
        return trail, stride / 2


def _next_stride(stride: float, miss: float) -> float:
    """Choose the length of the solver's next step, from how far the last missed its prediction.

    It aims for half the tolerance, but gently: most large misses are one-off kinks in `level`.
    """
    change = math.pow(2 * miss + 1e-9, -0.12)
    return stride * min(max(change, 0.3), 1.6)
