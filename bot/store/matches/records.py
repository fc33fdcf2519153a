"""A match in the log, and as one of its players sees it."""

import sqlite3
from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from typing import Literal

from ratings.score import Result


class State(StrEnum):
    """Where a match stands, from its report to being confirmed, disputed or taken back."""

    PENDING = "pending"
    OPEN = "open"
    CONFIRMED = "confirmed"
    SETTLED = "settled"
    DISPUTED = "disputed"
    WITHDRAWN = "withdrawn"
    LAPSED = "lapsed"
    VOID = "void"
    DUPLICATE = "duplicate"

    @property
    def awaits_answer(self) -> bool:
        """Tell whether the report still waits for the opponent's answer."""
        return self in (State.PENDING, State.OPEN)

    @property
    def taken_back(self) -> bool:
        """Tell whether the match was withdrawn, lapsed, voided or found to be a duplicate."""
        return self in (State.WITHDRAWN, State.LAPSED, State.VOID, State.DUPLICATE)


@dataclass(frozen=True, slots=True)
class StoredMatch:
    """A match in the log, with its state and ratings.

    Player 1 is the reporter. Ratings are those after the match; changes are player 1's.
    """

    id: int
    server_id: int
    number: int
    ladder_id: int
    played_at: datetime
    reported_at: datetime
    player1: int
    player2: int
    score1: int
    score2: int
    first_to: int
    set_length: int
    games1: int
    games2: int
    state: State
    counted: bool
    import_id: int | None
    by_staff: bool
    event_id: int | None
    park1: int
    park2: int
    park_change: int
    elo1: float
    elo2: float
    elo_change: float

    @property
    def result(self) -> Result:
        """Give the score and format, player 1's number first."""
        return Result(
            self.score1, self.score2, self.first_to, self.set_length, self.games1, self.games2
        )

    @property
    def is_players_own_report(self) -> bool:
        """Tell whether the match came from a player, not from staff or a file."""
        return not self.by_staff and self.import_id is None

    def opponent_of(self, player_id: int) -> int:
        return self.player2 if player_id == self.player1 else self.player1

    def score_of(self, player_id: int) -> tuple[int, int]:
        """Give the score with this player's number first."""
        if player_id == self.player1:
            return self.score1, self.score2
        return self.score2, self.score1


@dataclass(frozen=True, slots=True)
class Side:
    """A counted match as one of its players sees it, with the ratings after it."""

    match_id: int
    number: int
    played_at: datetime
    player_id: int
    opponent: int
    own: int
    other: int
    first_to: int
    set_length: int
    own_games: int
    other_games: int
    park: int
    park_change: int
    elo: float
    elo_change: float
    opponent_park_before: int
    event_id: int | None

    @property
    def result(self) -> Result:
        """Give the score and format, this player's number first."""
        return Result(
            self.own, self.other, self.first_to, self.set_length, self.own_games, self.other_games
        )

    @property
    def outcome(self) -> Literal["win", "draw", "loss"]:
        """Say how the match ended for this player."""
        if self.own == self.other:
            return "draw"
        return "win" if self.own > self.other else "loss"


sqlite3.register_converter("STATE", lambda raw: State(raw.decode()))
