"""Following the fast solver's errors, which fade for most players and grow for one who slides."""

from typing import NamedTuple

from ratings.weights import Floats
from ratings.world import laplacian
from ratings.world.compiled import subroutine


class Errors(NamedTuple):
    """How far the World Ranking solver's log ratings are thought to lie above the literal ones.

    `rough` is the answer of a rough linear solve. `whole` also keeps what such solves overlook:
    above all, the error that a tightly tied cluster shares.
    """

    rough: Floats
    whole: Floats


@subroutine
def carried(errors: Errors, system: laplacian.System, passes: float, accuracy: float) -> Errors:
    """Return what some passes make of the errors, by one step of the backward Euler method."""
    rough, whole = errors
    residual = (whole - rough) / passes - laplacian.apply(system, rough)
    rough = rough + laplacian.solve(laplacian.shifted(system, 1 / passes), residual, accuracy)
    return Errors(rough, whole - passes * laplacian.apply(system, rough))
