"""Several joint normal distributions over the same slots. Each array's first axis counts them."""

from collections.abc import Sequence

import numpy as np

from ratings.weights import Floats

# Subtracting this many updates from the covariance at once is far quicker than one at a time.
_MOST_PENDING = 48


class Gaussians:
    """A batch of multivariate normal distributions that take Kalman updates together.

    The covariance is `_settled`, less the outer product of each row of `_pending`.
    """

    def __init__(self, count: int, slots: int) -> None:
        self._mean = np.zeros((count, slots))
        self._settled = np.zeros((count, slots, slots), np.float32)
        self._pending = np.zeros((count, _MOST_PENDING, slots), np.float32)
        self._updates = 0

    def branch(
        self, slot: int, sources: list[int], weights: Floats, mean: Floats | float, variance: Floats
    ) -> None:
        """Start one variable afresh, as a weighted sum of others plus independent normal noise.

        `weights` has a row for each distribution, or one for all.
        """
        chosen, by = np.array(sources), weights.astype(np.float32)
        with_each = (by[..., None, :] @ self._settled.take(chosen, axis=1))[:, 0]
        with_each[:, slot] = (with_each.take(chosen, axis=1) * by).sum(axis=1) + variance
        self._settled[:, slot] = self._settled[:, :, slot] = with_each
        self._pending[:, :, slot] = (self._pending.take(chosen, axis=2) @ by[..., None])[..., 0]
        self._mean[:, slot] = (self._mean.take(chosen, axis=1) * by).sum(axis=1) + mean

    def move(self, slot: int, change: Floats) -> None:
        """Add a known amount to one variable."""
        self._mean[:, slot] += change

    def widen(self, slot: int, variance: Floats | float) -> None:
        """Make one variable less certain, as when a player's skill may have drifted."""
        self._settled[:, slot, slot] += variance

    def joint(self, slots: Sequence[int]) -> tuple[Floats, Floats]:
        """Give the means and covariance of several variables, such as players' skills."""
        chosen = np.array(slots)
        pending = self._pending[:, : self._updates, chosen]
        covariance = self._settled[:, chosen[:, None], chosen] - pending.swapaxes(1, 2) @ pending
        return self._mean[:, chosen], covariance

    def weighted_sum(self, slots: list[int], weights: list[float]) -> tuple[Floats, Floats, Floats]:
        """Give the mean and variance of a weighted sum of slots, and its covariance with each."""
        chosen, by = np.array(slots), np.array(weights, np.float32)
        pending = self._pending[:, : self._updates]
        taken = (pending.take(chosen, axis=2) @ by)[:, None] @ pending
        with_each = by @ self._settled.take(chosen, axis=1) - taken[:, 0]
        variance = with_each.take(chosen, axis=1) @ by
        return self._mean.take(chosen, axis=1) @ by, np.maximum(variance, 0), with_each

    def update(self, with_each: Floats, shift: Floats, shrink: Floats) -> None:
        """Make the Kalman update for a weighted sum, given its covariance with each slot."""
        self._mean += shift[:, None] * with_each
        self._pending[:, self._updates] = np.sqrt(shrink)[:, None] * with_each
        self._updates += 1
        if self._updates == _MOST_PENDING:
            for settled, pending in zip(self._settled, self._pending, strict=True):
                settled -= pending.T.copy() @ pending
            self._updates = 0
