"""Players waiting for a match. A player has at most one entry in a server."""

from dataclasses import dataclass
from datetime import datetime

from bot.store.sqlite.db import Db, columns
from ratings.formats import Format


@dataclass(frozen=True, slots=True)
class Ticket:
    """A player's place in the queue. With no `format`, they accept any."""

    id: int
    ladder_id: int
    player_id: int
    format: Format | None
    channel_id: int
    joined_at: datetime


async def join(
    db: Db, ladder_id: int, player_id: int, format: Format | None, channel_id: int, now: datetime
) -> None:
    """Put a player at the back of a ladder's queue, in place of any ticket that they hold."""
    await db.run(
        "INSERT OR REPLACE INTO queue (ladder_id, player_id, format, channel_id, joined_at)"
        " VALUES (?, ?, ?, ?, ?)",
        ladder_id,
        player_id,
        format,
        channel_id,
        now,
    )


async def of_player(db: Db, player_id: int) -> Ticket | None:
    """Find the ticket that a player holds."""
    return await db.one(
        Ticket, f"SELECT {columns(Ticket)} FROM queue WHERE player_id = ?", player_id
    )


async def leave(db: Db, player_id: int) -> bool:
    """Take a player out of the queue. False if they were not in it."""
    return bool(await db.value("DELETE FROM queue WHERE player_id = ? RETURNING 1", player_id))


async def drop_older(db: Db, ladder_id: int, moment: datetime) -> None:
    """Delete a ladder's tickets taken at or before `moment`."""
    await db.run("DELETE FROM queue WHERE ladder_id = ? AND joined_at <= ?", ladder_id, moment)


async def waiting(db: Db, ladder_id: int) -> list[Ticket]:
    """List a ladder's tickets, oldest first."""
    sql = f"SELECT {columns(Ticket)} FROM queue WHERE ladder_id = ? ORDER BY id"
    return await db.all(Ticket, sql, ladder_id)
