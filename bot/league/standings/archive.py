"""Past weekly posts, kept as figures so that they can be shown again under today's names."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from pydantic import TypeAdapter

from bot.league.standings.digest import Digest, Leader
from bot.store.matches.records import Side
from bot.store.matches.sides import Climber
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store
from bot.store.standings import posts


class TopPlace(NamedTuple):
    """One of the top places by Puyo Park, Elo or season points in an archived weekly post."""

    rank: int
    player_id: int
    rating: float


class Title(NamedTuple):
    """An event's winner in an archived weekly post."""

    event_id: int
    player_id: int


@dataclass(frozen=True, slots=True)
class Week:
    """The figures of one weekly post. It is stored as JSON, so a new field needs a default."""

    serial: int
    start: datetime
    end: datetime
    matches: int
    players: int
    world: list[Leader]
    park: list[TopPlace]
    climbers: list[Climber]
    newcomers: list[int]
    upset: Side | None
    titles: list[Title]
    points: list[TopPlace] = field(default_factory=list)
    elo: list[TopPlace] = field(default_factory=list)


async def keep(store: Store, digest: Digest) -> None:
    """Archive a weekly post that is about to be sent. It is listed only once it has gone out."""
    week = Week(
        digest.serial,
        digest.start,
        digest.end,
        digest.matches,
        digest.players,
        digest.world,
        [TopPlace(place.rank, place.player.id, place.rating) for place in digest.park],
        digest.climbers,
        digest.newcomers,
        digest.upset,
        [Title(title.event.id, title.finish.player_id) for title in digest.titles],
        [TopPlace(place.rank, place.player.id, place.rating) for place in digest.points],
        [TopPlace(place.rank, place.player.id, place.rating) for place in digest.elo],
    )
    async with store.write() as db:
        content = TypeAdapter(Week).dump_json(week).decode()
        await posts.archive(db, digest.ladder.id, digest.serial, content)


async def weeks(db: Db, ladder_id: int) -> list[Week]:
    """List a ladder's archived weekly posts, the newest first."""
    return list(map(TypeAdapter(Week).validate_json, await posts.archived(db, ladder_id)))
