"""Each entrant's chance of the title, by playing the rest of the event out many times."""

from collections.abc import Sequence

import numpy as np

from ratings.events.meetings import NOBODY
from ratings.events.progress import Progress
from ratings.events.simulation import RUNS, Simulator
from ratings.events.styles import STYLES
from ratings.forecast import Constants, Strength


def title_chances(
    progress: Progress, strengths: Sequence[Strength], constants: Constants, seed: int
) -> list[float]:
    """Give each entrant's share of the titles."""
    simulator = Simulator(strengths, constants, progress.dropped, seed)
    last = progress.phases[-1]
    champions = STYLES[last.phase.style].simulate(last, simulator)[:, 0]
    titles = np.bincount(champions[champions != NOBODY], minlength=len(strengths))
    shares: list[float] = (titles / RUNS).tolist()
    return shares
