"""Axes of ratings: where a value falls, and which round numbers to mark."""

import math
from typing import NamedTuple

_MOST_STEPS = 5
_MOST_RATIOS = 6


class Scale(NamedTuple):
    """A chart's axis of ratings, from `low` to `high`. With `ratios` it is logarithmic."""

    low: float
    high: float
    ratios: bool

    @classmethod
    def around(cls, low: float, high: float, *, ratios: bool) -> "Scale":
        """Make an axis that reaches a little beyond the data. With `ratios` it is logarithmic."""
        if ratios:
            room = max((high / low) ** 0.06, 1.01)
            return cls(low / room, high * room, ratios)
        room = max((high - low) * 0.08, 5)
        return cls(low - room, high + room, ratios)

    def share(self, value: float) -> float:
        """Tell how far along the axis `value` is, from 0 to 1."""
        if self.ratios:
            return math.log(value / self.low) / math.log(self.high / self.low)
        return (value - self.low) / (self.high - self.low)

    def marks(self) -> dict[float, str]:
        """Choose a few round values on the axis, lowest first, with their labels."""
        wide = self.ratios and self.high / self.low > 6
        values = self._round_ratios() if wide else self._round_steps()
        return {value: f"{value:zg}" for value in values}

    def _round_steps(self) -> list[float]:
        least = (self.high - self.low) / _MOST_STEPS
        power = 10.0 ** math.floor(math.log10(least))
        step = next(digit * power for digit in (1, 2, 5, 10, 20) if digit * power >= least)
        counts = range(math.ceil(self.low / step), math.floor(self.high / step) + 1)
        return [count * step for count in counts]

    def _round_ratios(self) -> list[float]:
        powers = range(math.floor(math.log10(self.low)), math.ceil(math.log10(self.high)) + 1)
        digits = (1, 2, 5) if self.high / self.low < 100 else (1,)
        values = (digit * 10.0**power for power in powers for digit in digits)
        inside = [value for value in values if self.low <= value <= self.high]
        return inside[:: math.ceil(len(inside) / _MOST_RATIOS)]
