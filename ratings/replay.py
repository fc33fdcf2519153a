"""Running Puyo Park and Elo over matches, one after another."""

from collections.abc import Iterable
from typing import NamedTuple

from ratings import elo, park
from ratings.match import Match, Player, in_played_order


class Rating(NamedTuple):
    park: int = park.START
    elo: float = elo.START


NEWCOMER = Rating()


def play(
    one: Rating, two: Rating, score1: int, score2: int, first_to: int, rules: park.Rules
) -> tuple[Rating, Rating]:
    """Both players' ratings after a match."""
    points = park.change(one.park, two.park, score1, score2, first_to, rules)
    shift = elo.change(one.elo, two.elo, score1, score2)
    return Rating(one.park + points, one.elo + shift), Rating(two.park - points, two.elo - shift)


def replay(
    matches: Iterable[Match[Player]], rules: park.Rules = park.DEFAULT_RULES
) -> dict[Player, Rating]:
    """Everyone's ratings after those of `matches` that have a result, taken in played order."""
    ratings: dict[Player, Rating] = {}
    for _, one, two, score1, score2, first_to in in_played_order(matches):
        ratings[one], ratings[two] = play(
            ratings.get(one, NEWCOMER), ratings.get(two, NEWCOMER), score1, score2, first_to, rules
        )
    return ratings
