"""The fast solver's latest points, and the polynomial through them.

A time here is the logarithm of the number of passes made, in which ratings change smoothly.
"""

import math
from typing import NamedTuple

import numpy as np

from ratings.weights import Floats
from ratings.world.compiled import subroutine


class Trail(NamedTuple):
    """The World Ranking solver's last five points, from which it predicts the next.

    Each has a time and the log ratings; oldest first.
    """

    times: Floats
    logs: Floats

    def extended(self, time: float, logs: Floats) -> "Trail":
        """Add a point, and drop the oldest."""
        return Trail(
            np.concatenate((self.times[1:], (time,))), np.concatenate((self.logs[1:], logs[None]))
        )


@subroutine
def a_pass_after(time: float) -> float:
    """Return the time at which one more pass has been made."""
    return math.log(math.exp(time) + 1)


@subroutine
def interpolate(trail: Trail, at: float) -> Floats:
    """Evaluate the polynomial through a trail's points."""
    times, logs = trail
    a, b, c, d, e = times[0], times[1], times[2], times[3], times[4]
    values: Floats = (
        _weight(a, (b, c, d, e), at) * logs[0]
        + _weight(b, (a, c, d, e), at) * logs[1]
        + _weight(c, (a, b, d, e), at) * logs[2]
        + _weight(d, (a, b, c, e), at) * logs[3]
        + _weight(e, (a, b, c, d), at) * logs[4]
    )
    return values


@subroutine
def share_of_miss(trail: Trail, end: float, at: float) -> float:
    """Tell how far the polynomial moves at a time, when a new point at `end` lies 1 off it."""
    times = trail.times
    return _weight(end, (times[1], times[2], times[3], times[4]), at)


@subroutine
def _weight(own: float, others: tuple[float, float, float, float], at: float) -> float:
    """Evaluate Lagrange's polynomial, which is 1 at its own time and 0 at the others."""
    weight = 1.0
    for other in others:
        weight *= (at - other) / (own - other)
    return weight
