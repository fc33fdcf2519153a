"""Running Puyo Park and Elo over matches, one after another."""

from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from ratings import elo, park
from ratings.match import Match, Player, in_played_order

# Both players' Puyo Park ratings after a match and player 1's change, then the same for Elo.
MatchRatings = tuple[int, int, int, float, float, float]


class Rating(NamedTuple):
    """A player's Puyo Park and Elo ratings."""

    park: int = park.START
    elo: float = elo.START


NEWCOMER = Rating()


def play(
    in_order: Iterable[tuple[Any, ...]],
    ratings: dict[Player, tuple[int, float]],
    rules: park.Rules = park.DEFAULT_RULES,
) -> Iterator[MatchRatings]:
    """Update `ratings` in place with each match in turn, and yield the ratings that it gave.

    A match is a `Match`, or any row with its players and result in the same positions.
    The ratings are plain tuples, since this loop is most of what a correction costs.
    """
    park_change = park.changes(rules)
    for match in in_order:
        one, two, result = match[1], match[2], match[3:9]
        park1, elo1 = ratings.get(one, NEWCOMER)
        park2, elo2 = ratings.get(two, NEWCOMER)
        points = park_change(park1 - park2, result)
        shift = elo.change(elo1, elo2, result[0], result[1])
        ratings[one] = new_park1, new_elo1 = park1 + points, elo1 + shift
        ratings[two] = new_park2, new_elo2 = park2 - points, elo2 - shift
        yield new_park1, new_park2, points, new_elo1, new_elo2, new_elo1 - elo1


def final_ratings(
    in_order: Iterable[Match[Player]], rules: park.Rules = park.DEFAULT_RULES
) -> dict[Player, Rating]:
    """Compute everyone's ratings from matches that are already `in_played_order`."""
    ratings: dict[Player, tuple[int, float]] = {}
    for _ in play(in_order, ratings, rules):
        pass
    return {player: Rating(*both) for player, both in ratings.items()}


def replay(
    matches: Iterable[Match[Player]], rules: park.Rules = park.DEFAULT_RULES
) -> dict[Player, Rating]:
    """Compute everyone's ratings from those of `matches` that have a result, in played order."""
    return final_ratings(in_played_order(matches), rules)
