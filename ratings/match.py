from collections.abc import Hashable
from datetime import datetime
from typing import Generic, NamedTuple, TypeVar

Player = TypeVar("Player", bound=Hashable)


class Match(NamedTuple, Generic[Player]):
    """One result. A player is any hashable value; a time with no zone is in UTC."""

    played_at: datetime
    player1: Player
    player2: Player
    score1: int
    score2: int
    first_to: int = 1
