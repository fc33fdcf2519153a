"""Running Puyo Park and Elo over matches, one after another."""

from collections import defaultdict
from collections.abc import Iterable
from functools import lru_cache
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
    in_order = in_played_order(matches)
    elos = elo_ratings(in_order)
    return {who: Rating(points, elos[who]) for who, points in park_ratings(in_order, rules).items()}


def park_ratings(
    in_order: Iterable[Match[Player]], rules: park.Rules = park.DEFAULT_RULES
) -> dict[Player, int]:
    """Compute Puyo Park alone, from matches that are already `in_played_order`."""
    # A change depends only on the gap between two whole numbers, so most have been seen before.
    change = lru_cache(maxsize=2**17)(park.changes(rules))
    ratings: defaultdict[Player, int] = defaultdict(lambda: park.START)
    for _, one, two, score1, score2, first_to in in_order:
        own, other = ratings[one], ratings[two]
        points = change(own - other, score1, score2, first_to)
        ratings[one], ratings[two] = own + points, other - points
    return dict(ratings)


def elo_ratings(in_order: Iterable[Match[Player]]) -> dict[Player, float]:
    """Compute Elo alone, from matches that are already `in_played_order`."""
    ratings: defaultdict[Player, float] = defaultdict(lambda: elo.START)
    for _, one, two, score1, score2, _ in in_order:
        own, other = ratings[one], ratings[two]
        shift = elo.change(own, other, score1, score2)
        ratings[one], ratings[two] = own + shift, other - shift
    return dict(ratings)
