"""Solving `(shift + L) x = b`, where L is the weighted Laplacian of the pairs who have met.

Conjugate gradients, preconditioned by a Gauss-Seidel sweep in each direction. Eisenstat's
rearrangement then makes the preconditioning free of charge.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ratings.weights import Floats
from ratings.world.compiled import Indices, kernel, subroutine

_MOST_ITERATIONS = 500
_NO_GUESS = np.empty(0)


class Unsolvable(ArithmeticError):
    """A linear system was not solved: it is not positive definite, or the iteration stalled."""


class System(NamedTuple):
    """A sparse linear system, scaled on both sides so that solving it needs no division."""

    low: Indices
    high: Indices
    links: Floats
    diagonal: Floats
    scale: Floats
    degree: Floats


def sweep_order(low: Indices, high: Indices, size: int) -> NDArray[np.intp]:
    """Return the order in which the linear solver visits pairs of opponents (edges) fastest.

    They come sorted by `low`, and are reordered so that the processor can overlap them.
    Each node's edges from below still come before its edges upward, as a sweep needs.
    """
    return np.argsort(_turns(low, high, np.zeros(size, np.uint32), low.copy()), kind="stable")


def factor(low: Indices, high: Indices, weights: Floats, shift: float, size: int) -> System:
    """Prepare for `solve` the linear system of who has played whom, from edges in `sweep_order`.

    The weights may be negative, and are overwritten.
    """
    return System(low, high, weights, *_factor(low, high, weights, shift, size))


def solve(system: System, right: Floats, accuracy: float, guess: Floats = _NO_GUESS) -> Floats:
    """Return an approximate x for `system * x = right`, as the World Ranking's solver needs.

    It stops when the residual of `guess` (or of zero) has shrunk by `accuracy`.
    """
    low, high, links, diagonal, scale, _ = system
    solved, solution = _solve(low, high, links, diagonal, scale, right, accuracy, guess)
    if not solved:
        raise Unsolvable
    return solution


@kernel
def _turns(low: Indices, high: Indices, ready: Indices, turns: Indices) -> Indices:
    for edge in range(len(low)):
        turns[edge] = ready[low[edge]] = ready[low[edge]] + 1
        ready[high[edge]] = max(ready[high[edge]], turns[edge])
    return turns


@kernel
def _factor(
    low: Indices, high: Indices, links: Floats, shift: float, size: int
) -> tuple[Floats, Floats, Floats]:
    degree = np.zeros(size)
    for edge in range(len(low)):
        degree[low[edge]] += links[edge]
        degree[high[edge]] += links[edge]
    scale = 1 / np.sqrt(shift + np.maximum(degree, 0))
    for edge in range(len(low)):
        links[edge] *= scale[low[edge]] * scale[high[edge]]
    return (degree + shift) * scale * scale, scale, degree


@subroutine
def _subtract_product(
    low: Indices, high: Indices, links: Floats, diagonal: Floats, vector: Floats, total: Floats
) -> None:
    for node in range(len(total)):
        total[node] -= diagonal[node] * vector[node]
    for edge in range(len(low)):
        a, b, link = low[edge], high[edge], links[edge]
        total[a] += link * vector[b]
        total[b] += link * vector[a]


@subroutine
def _sweep_up(low: Indices, high: Indices, links: Floats, vector: Floats) -> None:
    for edge in range(len(low)):
        vector[high[edge]] += links[edge] * vector[low[edge]]


@subroutine
def _sweep_down(low: Indices, high: Indices, links: Floats, vector: Floats) -> None:
    for back in range(len(low)):
        edge = np.uint64(len(low) - 1 - back)
        vector[low[edge]] += links[edge] * vector[high[edge]]


@subroutine
def _dot(left: Floats, right: Floats) -> float:
    total = 0.0
    for node in range(len(left)):
        total += left[node] * right[node]
    return total


@kernel
def _solve(
    low: Indices,
    high: Indices,
    links: Floats,
    diagonal: Floats,
    scale: Floats,
    right: Floats,
    accuracy: float,
    guess: Floats,
) -> tuple[bool, Floats]:
    residual, solution = right * scale, np.zeros(len(right))
    if len(guess):
        solution = guess / scale
        _subtract_product(low, high, links, diagonal, solution, residual)
    solved = _conjugate_gradients(low, high, links, diagonal, residual, accuracy, solution)
    return solved, solution * scale


@subroutine
def _conjugate_gradients(
    low: Indices,
    high: Indices,
    links: Floats,
    diagonal: Floats,
    residual: Floats,
    accuracy: float,
    solution: Floats,
) -> bool:
    work = np.zeros((3, len(residual)))
    direction, lifted, product = work[0], work[1], work[2]
    _sweep_up(low, high, links, residual)
    first = previous = norm = _dot(residual, residual)
    for _ in range(_MOST_ITERATIONS):
        if norm <= first * accuracy * accuracy:
            return True
        for node in range(len(residual)):
            direction[node] = lifted[node] = residual[node] + norm / previous * direction[node]
        _sweep_down(low, high, links, lifted)
        for node in range(len(residual)):
            product[node] = direction[node] + (diagonal[node] - 2) * lifted[node]
        _sweep_up(low, high, links, product)
        curvature = _dot(direction, product) + _dot(direction, lifted)
        if not curvature > 0:
            return False
        for node in range(len(residual)):
            solution[node] += norm / curvature * lifted[node]
            residual[node] -= norm / curvature * (product[node] + lifted[node])
        previous, norm = norm, _dot(residual, residual)
    return False
