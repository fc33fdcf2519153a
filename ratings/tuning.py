"""Trying Puyo Park's open choices on a ladder's own history."""

from collections.abc import Iterable
from typing import NamedTuple

from ratings import park
from ratings.match import Match, Player

MIN_MATCHES = 200


class Advice(NamedTuple):
    """`rules` is None when nothing beats the current set by more than noise."""

    rules: park.Rules | None
    current_loss: float
    best_loss: float
    matches: int


def recommend(matches: Iterable[Match[Player]], current: park.Rules) -> Advice | None:
    """None when there is too little history."""
    return None
