"""Whether a reported result can be that of a fixture."""

from enum import Enum, auto

from ratings.score import Result, finishes_race

# A deuce ends as soon as one player is this far ahead.
_DEUCE_MARGIN = 2


class Fit(Enum):
    """How well a result suits a fixture's format."""

    EXACT = auto()
    # Such as a deuce. Only the players know whether it was the fixture.
    POSSIBLE = auto()
    NONE = auto()


def fit(result: Result, first_to: int | None) -> Fit:
    """Judge a result against a race to `first_to` or, with None, against any decided score."""
    lost, won = sorted((result.score1, result.score2))
    if won == lost:
        return Fit.NONE
    if first_to is None:
        return Fit.EXACT
    if result.first_to not in (1, first_to):
        return Fit.NONE
    if won == first_to:
        return Fit.EXACT
    is_deuce = finishes_race(won, lost, first_to) and won - lost <= _DEUCE_MARGIN
    # The game's own ranked match, which is first to 2, is reported as one set.
    is_one_set = result.first_to == 2 and won == 1
    return Fit.POSSIBLE if is_deuce or is_one_set else Fit.NONE
