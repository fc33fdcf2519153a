"""The rating of Puyo Park (対戦ぷよパーク): points move with the share of games taken.

The rules are those of the rating simulator for its tournament mode, "the simulator" below.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache
from typing import Literal

from ratings.score import games_per_set

# The simulator's starting rating.
START = 5000

Multiplier = Literal["log", "sqrt", "flat", "linear"]
# The simulator's multiplier step: how much more a match of many games moves the rating.
MULTIPLIERS: dict[Multiplier, Callable[[float], float]] = {
    "log": lambda games: 1 + math.log(games),
    "sqrt": math.sqrt,
    "flat": lambda games: 1,
    "linear": lambda games: games,
}


@dataclass(frozen=True, slots=True)
class Rules:
    """A ladder's settings for Puyo Park's formula: the five choices that its authors left open."""

    spread: float = 2000
    base: float = 100
    credit: float = 0.3
    multiplier: Multiplier = "log"
    winner_may_lose: bool = True


DEFAULT_RULES = Rules()


def expected_share(rating: float, opponent: float, rules: Rules = DEFAULT_RULES) -> float:
    """Compute the share of games expected against `opponent`: the simulator's expected win rate."""
    # The cap is ours. It keeps a tiny spread from overflowing; the share is 0 long before it.
    return 1 / (1 + math.pow(10, min((opponent - rating) / rules.spread, 300)))


def games_taken(own: int, other: int, first_to: int, rules: Rules = DEFAULT_RULES) -> float:
    """Estimate the games behind one side's score, as the simulator does.

    A won set counts in full, and a lost ft2 set is credited with part of a game.
    """
    per_set = games_per_set(first_to)
    return own * per_set + other * (per_set - 1) * rules.credit


def change(
    rating1: int,
    rating2: int,
    score1: int,
    score2: int,
    first_to: int = 1,
    rules: Rules = DEFAULT_RULES,
) -> int:
    """Compute the Puyo Park points that player 1 gains from a match, and player 2 loses."""
    return changes(rules)(rating1 - rating2, score1, score2, first_to)


@lru_cache(maxsize=16)
def changes(rules: Rules) -> Callable[[int, int, int, int], int]:
    """Make a fast function from player 1's rating lead and a result to their Park points gained."""

    @lru_cache(maxsize=4096)
    def share_and_multiplier(wins: int, losses: int, first_to: int) -> tuple[float, float]:
        won = games_taken(wins, losses, first_to, rules)
        games = won + games_taken(losses, wins, first_to, rules)
        return won / games, MULTIPLIERS[rules.multiplier](games)

    def change_by_lead(lead: int, score1: int, score2: int, first_to: int) -> int:
        # Our choice: work from the winner's side (in a draw, the underdog's), so that the order of
        # the players cannot sway the rounding.
        if score1 < score2 or (score1 == score2 and lead > 0):
            return -change_by_lead(-lead, score2, score1, first_to)
        if score1 == 0:
            return 0
        share, multiplier = share_and_multiplier(score1, score2, first_to)
        # The simulator's change: base * (share taken - share expected) * multiplier.
        unrounded = rules.base * (share - expected_share(lead, 0, rules)) * multiplier
        # Its rounding takes halves upward, which `round` does not, and a shut-out earns at least 1.
        points = math.floor(unrounded + 0.5)
        if score2 == 0:
            return max(points, 1)
        return points if rules.winner_may_lose or points > 0 else 0

    return change_by_lead


def break_even(
    winner: int, loser: int, wins: int, first_to: int = 1, rules: Rules = DEFAULT_RULES
) -> int:
    """Find the most that the winner of `wins` games or sets can concede without losing points."""
    return next(
        conceded
        for conceded in reversed(range(wins))
        if change(winner, loser, wins, conceded, first_to, rules) >= 0
    )
