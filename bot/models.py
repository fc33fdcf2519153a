"""The records that pass between the store, the use cases and the cogs."""

from collections.abc import Callable
from dataclasses import dataclass, field
from datetime import date, datetime, timedelta
from enum import StrEnum
from typing import Any, Literal
from zoneinfo import ZoneInfo

from bot.i18n import Note
from ratings.park import Rules
from ratings.score import Result

System = Literal["park", "world", "elo"]


@dataclass(frozen=True, slots=True)
class Account:
    """A Discord user, with the name that they go by in one server."""

    id: int
    name: str


# Whoever runs the command line. They are no member, and are never stored as a player.
OPERATOR = Account(0, "")


@dataclass(frozen=True, slots=True)
class Request:
    """Who asks for something, where and when. They have `agreed` once warned of its effects."""

    server_id: int
    channel_id: int
    account: Account
    now: datetime
    agreed: bool = False


@dataclass(frozen=True, slots=True)
class Server:
    id: int
    name: str
    language: str | None
    timezone: str
    post_channel: int | None
    post_day: int
    post_time: str
    staff_role: int | None
    log_channel: int | None
    confirmation: Literal["optional", "required"]
    idle_days: int
    left_at: datetime | None
    commands_only_at: datetime | None

    @property
    def zone(self) -> ZoneInfo:
        return ZoneInfo(self.timezone)

    def day_of(self, moment: datetime) -> date:
        return moment.astimezone(self.zone).date()


@dataclass(frozen=True, slots=True)
class Ladder:
    id: int
    server_id: int
    name: str
    archived: bool
    sole: bool
    pool_id: int | None
    has_roles: bool


@dataclass(frozen=True, slots=True)
class Season:
    """Holds the matches played from `started_at` up to, and not at, `ended_at`."""

    id: int
    ladder_id: int
    name: str | None
    rules: Rules
    started_at: datetime
    ended_at: datetime
    number: int
    closed: bool
    idle_days: int | None

    def holds(self, moment: datetime) -> bool:
        return self.started_at <= moment < self.ended_at

    @property
    def label(self) -> str | Note:
        return self.name or Note("season.numbered", number=self.number)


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
        return self.name or words("player.anonymous", id=self.id)

    @property
    def label(self) -> str | Note:
        return self.name or Note("player.anonymous", id=self.id)


class State(StrEnum):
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
        return self in (State.PENDING, State.OPEN)

    @property
    def taken_back(self) -> bool:
        """Whether nobody now says that the match stands."""
        return self in (State.WITHDRAWN, State.LAPSED, State.VOID, State.DUPLICATE)


@dataclass(frozen=True, slots=True)
class StoredMatch:
    """Player 1 is the reporter. Ratings are those after the match; changes are player 1's."""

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
    state: State
    counted: bool
    park1: int
    park2: int
    park_change: int
    elo1: float
    elo2: float
    elo_change: float

    @property
    def result(self) -> Result:
        return Result(self.score1, self.score2, self.first_to)

    def score_of(self, player_id: int) -> tuple[int, int]:
        """The score with this player's number first."""
        if player_id == self.player1:
            return self.score1, self.score2
        return self.score2, self.score1


@dataclass(frozen=True, slots=True)
class Side:
    """A counted match as one of its players sees it, with the ratings after it."""

    number: int
    played_at: datetime
    opponent: int
    own: int
    other: int
    first_to: int
    park: int
    park_change: int
    elo: float
    elo_change: float
    opponent_park_before: int

    @property
    def result(self) -> Result:
        return Result(self.own, self.other, self.first_to)

    @property
    def outcome(self) -> Literal["win", "draw", "loss"]:
        return "win" if self.own > self.other else "loss" if self.own < self.other else "draw"


@dataclass(frozen=True, slots=True)
class Standing:
    player_id: int
    park: int
    elo: float
    last_played: datetime


@dataclass(frozen=True, slots=True)
class WorldRow:
    player_id: int
    rank: int | None
    lower: float
    rating: float
    upper: float
    certainty: float
    connected: bool


@dataclass(frozen=True, slots=True)
class Moved:
    """How many matches and players a replay gave new numbers."""

    matches: int = 0
    players: int = 0


@dataclass(frozen=True, slots=True)
class AuditEntry:
    """People appear by player id alone, so that erasing a player erases them here too."""

    at: datetime
    action: str
    actor_id: int | None = None
    subject: str | None = None
    match_number: int | None = None
    player_id: int | None = None
    other_id: int | None = None
    before: dict[str, Any] = field(default_factory=dict)
    after: dict[str, Any] = field(default_factory=dict)
    reason: str | None = None


@dataclass(frozen=True, slots=True)
class RankRole:
    role_id: int
    threshold: int
    channel_id: int
    vouched: bool


@dataclass(frozen=True, slots=True)
class PostRecord:
    """Where a ladder's weekly post stands. Weeks are named by their local Monday."""

    owed_week: date | None = None
    posted_week: date | None = None
    posted_at: datetime | None = None
    serial: int = 0
    sending_since: datetime | None = None
    sending_to: int | None = None


class Task(StrEnum):
    """What the scheduler can be asked to do."""

    REBUILD = "rebuild"
    REBUILD_POOL = "rebuild_pool"
    BACKFILL = "backfill"
    BACKUP = "backup"
    WEEKLY_POST = "weekly_post"
    SYNC_ROLES = "sync_roles"
    CLOSE_REPORT = "close_report"
    DROP_PREVIEW = "drop_preview"
    PAIR_QUEUE = "pair_queue"
    EDIT_RECEIPT = "edit_receipt"
    COPY_TO_LOG = "copy_to_log"
    POST_PAIRING = "post_pairing"
    POST_SEASON = "post_season"
    DROP_DRAFT = "drop_draft"
    SCRUB = "scrub"

    @property
    def lane(self) -> str:
        """Tasks of one lane run one at a time; lanes never wait for each other."""
        return _LANES.get(self, "messages")

    @property
    def horizon(self) -> timedelta:
        """The furthest ahead that the task is ever scheduled by a sound clock."""
        days = {Task.WEEKLY_POST: 15, Task.CLOSE_REPORT: 2}.get(self, 1)
        return timedelta(days=days)


_LANES = {
    Task.REBUILD: "heavy",
    Task.REBUILD_POOL: "heavy",
    Task.BACKFILL: "heavy",
    Task.BACKUP: "heavy",
    Task.WEEKLY_POST: "weekly",
    Task.SYNC_ROLES: "roles",
    Task.CLOSE_REPORT: "deadlines",
    Task.DROP_PREVIEW: "deadlines",
    Task.DROP_DRAFT: "deadlines",
    Task.PAIR_QUEUE: "deadlines",
    Task.SCRUB: "scrub",
    Task.EDIT_RECEIPT: "receipts",
}


@dataclass(frozen=True, slots=True)
class Job:
    task: Task
    subject: int
    server_id: int
    due_at: datetime
    attempts: int
    version: int
    payload: dict[str, Any]
