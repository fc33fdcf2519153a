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
    """Compute both players' ratings after a match."""
    points = park.change(one.park, two.park, score1, score2, first_to, rules)
    shift = elo.change(one.elo, two.elo, score1, score2)
    return Rating(one.park + points, one.elo + shift), Rating(two.park - points, two.elo - shift)


def replay(
    matches: Iterable[Match[Player]], rules: park.Rules = park.DEFAULT_RULES
) -> dict[Player, Rating]:
    """Compute everyone's ratings from those of `matches` that have a result, in played order."""
    ratings: dict[Player, Rating] = {}
    for match in in_played_order(matches):
        one, two = match.player1, match.player2
        before = ratings.get(one, NEWCOMER), ratings.get(two, NEWCOMER)
        after = play(*before, match.score1, match.score2, match.first_to, rules)
        ratings[one], ratings[two] = after
    return ratings
