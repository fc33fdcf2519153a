"""Why a typed score or format is refused."""

from typing import Literal

MAX_SCORE = 999

Problem = Literal[
    "unreadable",
    "too_big",
    "no_games",
    "bad_format",
    "two_formats",
    "not_a_race",
    "not_the_sets",
    "not_a_set",
    "too_few_games",
]


class ScoreError(ValueError):
    """A result that cannot be rated. `values` holds what a message about it needs."""

    def __init__(self, problem: Problem, **values: object) -> None:
        super().__init__(problem)
        self.problem = problem
        self.values = values
