"""Accounts and players."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from bot.notes import Note


@dataclass(frozen=True, slots=True)
class Account:
    """A Discord user, with the name that they go by in one server."""

    id: int
    name: str


@dataclass(frozen=True, slots=True)
class Player:
    """An imported player has no `user_id`; one who erased their data has no `name` either."""

    id: int
    user_id: int | None
    name: str | None
    country: str | None
    game_name: str | None
    x_handle: str | None
    comment: str | None

    def shown_name(self, words: Callable[..., str]) -> str:
        """Write the player's name, or an anonymous one if it was erased."""
        return self.name or words("player.anonymous", id=self.id)

    @property
    def label(self) -> str | Note:
        """Give `shown_name` for a message whose language is not yet known."""
        return self.name or Note("player.anonymous", id=self.id)


class Enrolled(NamedTuple):
    """A stored player's own id, and the id that they count as, which differs after a merge."""

    id: int
    root: int


class Career(NamedTuple):
    """A player's counted matches on all ladders."""

    matches: int
    first: datetime | None
    last: datetime | None
