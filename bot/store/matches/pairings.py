"""Players whom the queue brought together, and where they were told."""

from dataclasses import dataclass
from datetime import datetime
from typing import NamedTuple

from bot.store.players.players import root_of
from bot.store.sqlite.db import Db
from ratings.formats import Format

_SELECT = f"""
    SELECT id, ladder_id, {root_of("player1")} AS one, {root_of("player2")} AS two,
        format, paired_at, match_id
    FROM pairings
"""


@dataclass(frozen=True, slots=True)
class Pairing:
    """Two players whom the queue paired, and their match once it is reported."""

    id: int
    ladder_id: int
    player1: int
    player2: int
    format: Format
    paired_at: datetime
    match_id: int | None


class PairingPost(NamedTuple):
    """A channel in which a pairing is announced, and the message once it is sent."""

    channel_id: int
    message_id: int | None


async def add(
    db: Db, ladder_id: int, players: list[int], format: Format, channels: set[int], now: datetime
) -> int:
    """Store a pairing with the channels in which to post it, and return its id."""
    pairing_id: int = await db.value(
        "INSERT INTO pairings (ladder_id, player1, player2, format, paired_at)"
        " VALUES (?, ?, ?, ?, ?) RETURNING id",
        ladder_id,
        *players,
        format,
        now,
    )
    await db.run_many(
        "INSERT INTO pairing_posts (pairing_id, channel_id) VALUES (?, ?)",
        [(pairing_id, channel_id) for channel_id in channels],
    )
    return pairing_id


async def find(db: Db, server_id: int, pairing_id: int) -> Pairing | None:
    """Find one of a server's pairings."""
    sql = f"{_SELECT} WHERE id = ? AND ladder_id IN (SELECT id FROM ladders WHERE server_id = ?)"
    return await db.one(Pairing, sql, pairing_id, server_id)


async def latest(db: Db, ladder_id: int, one: int, two: int, since: datetime) -> Pairing | None:
    """Find two players' newest pairing made after `since`."""
    sql = f"""
        {_SELECT} WHERE ladder_id = ?1 AND paired_at > ?4 AND one IN (?2, ?3) AND two IN (?2, ?3)
        ORDER BY paired_at DESC LIMIT 1
    """
    return await db.one(Pairing, sql, ladder_id, one, two, since)


async def of_match(db: Db, match_id: int) -> list[int]:
    """List the ids of the pairings that led to a match."""
    return await db.values("SELECT id FROM pairings WHERE match_id = ?", match_id)


async def set_match(db: Db, pairing_id: int, match_id: int) -> None:
    """Tie a pairing to the match that was reported for it."""
    await db.run("UPDATE pairings SET match_id = ? WHERE id = ?", match_id, pairing_id)


async def posts(db: Db, pairing_id: int) -> list[PairingPost]:
    """List where a pairing is posted. A post not yet sent has no `message_id`."""
    sql = "SELECT channel_id, message_id FROM pairing_posts WHERE pairing_id = ?"
    return await db.all(PairingPost, sql, pairing_id)


async def note_posted(db: Db, pairing_id: int, post: PairingPost) -> None:
    """Record the message that announced a pairing in one channel."""
    await db.run(
        "UPDATE pairing_posts SET message_id = ? WHERE pairing_id = ? AND channel_id = ?",
        post.message_id,
        pairing_id,
        post.channel_id,
    )
