"""Judging whether a run of the fast solver came close enough to the literal passes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ratings.weights import Floats
from ratings.world.pairs import Pairs
from ratings.world.passes import Schedule

# Errors are in log ratings, so this is 0.06%. Taking an estimate off leaves about a third of one.
_TRUSTED_ERROR = 6e-4
# If a run is not trusted, every group over this is refined, since an estimate can be low.
_SUSPECT_ERROR = 2e-4
# A large error may have changed the path, however well it then fades.
_SHARE_OF_PEAK_KEPT = 1 / 30
# The more groups slide, the likelier it is that their errors cancel in the estimate by chance.
_MARGIN_IF_ALL_SLIDE = 40
# How far a rout must move ratings in a pass for its kink to matter, and what then counts as level.
_LEAST_SWING, _WIDEST_SWING = 0.004, 0.3


class SolverRun(NamedTuple):
    """Log ratings with their estimated errors taken off, and how large those may have been.

    `stuck` marks the groups for which a step found no solution. The Laplacian misled it there, and
    so may have misled the estimates.
    """

    logs: Floats
    doubts: Floats
    stuck: NDArray[np.bool_]
    passes: int


def doubts_of(errors: Floats, peaks: Floats, slid: NDArray[np.bool_]) -> Floats:
    """Widen a run's estimated errors, given the largest that they were and who slid."""
    margin = 1 + _MARGIN_IF_ALL_SLIDE * slid.mean()
    doubts: Floats = np.maximum(np.abs(errors) * margin, peaks * _SHARE_OF_PEAK_KEPT)
    return doubts


def is_trusted(run: SolverRun, earlier: SolverRun | None) -> bool:
    """Tell whether a run's errors are all small, and accounted for."""
    return run.doubts.max() < _TRUSTED_ERROR and not _unexplained(run, earlier).any()


def suspects(run: SolverRun, earlier: SolverRun | None, pairs: Pairs) -> NDArray[np.bool_]:
    """Mark the groups for which the next run must be more careful."""
    return _with_opponents(_unexplained(run, earlier) | (run.doubts > _SUSPECT_ERROR), pairs)


def is_torn(matches: Schedule, logs: Floats) -> bool:
    """Tell whether some group's points are mostly from routs, against opponents who end level.

    Each pass then swings it to and fro across the kink in `level`. That gives it several resting
    points, and a step can jump from one to another unseen.
    """
    one, two, pull1, pull2 = matches
    pulls, swings = pull1 + pull2, np.abs(pull1 - pull2)
    # Past 3 to 1, a match pushes its players apart on one side of the kink.
    routs = np.flatnonzero((swings > pulls / 2) & (swings > _LEAST_SWING))
    gaps = np.abs(logs[one[routs]] - logs[two[routs]])
    level = routs[gaps < np.minimum(4 * swings[routs], _WIDEST_SWING)]
    whole, torn = np.zeros((2, len(logs)))
    for side in one, two:
        whole += np.bincount(side, pulls, len(logs))
        torn += np.bincount(side[level], pulls[level], len(logs))
    return bool((torn > 0.9 * whole).any())


def _unexplained(run: SolverRun, earlier: SolverRun | None) -> NDArray[np.bool_]:
    """Mark the groups whose errors may have escaped the estimate."""
    if not earlier:
        return run.stuck
    return np.abs(run.logs - earlier.logs) > max(earlier.doubts.max(), _TRUSTED_ERROR)


def _with_opponents(groups: NDArray[np.bool_], pairs: Pairs) -> NDArray[np.bool_]:
    """Add to some groups those whom they have met, whose errors they inherit."""
    met, wider = groups[pairs.low] | groups[pairs.high], groups.copy()
    wider[pairs.low[met]] = wider[pairs.high[met]] = True
    return wider
