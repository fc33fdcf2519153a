"""Where each report's receipt was posted, so that it can be kept current."""

from dataclasses import dataclass
from datetime import datetime

from bot.store.sqlite.db import Db, columns


@dataclass(frozen=True, slots=True)
class Posted:
    """The location and language of a message that the bot posted."""

    channel_id: int
    message_id: int
    language: str


async def add(db: Db, match_id: int, posted: Posted) -> None:
    """Record where a match's receipt is, unless that is already known."""
    await db.run(
        "INSERT OR IGNORE INTO receipts VALUES (?, ?, ?, ?)",
        match_id,
        posted.channel_id,
        posted.message_id,
        posted.language,
    )


async def find(db: Db, match_id: int) -> Posted | None:
    """Find where a match's receipt was posted."""
    sql = f"SELECT {columns(Posted)} FROM receipts WHERE match_id = ?"
    return await db.one(Posted, sql, match_id)


async def keep_token(db: Db, match_id: int, token: str, now: datetime, until: datetime) -> None:
    """Save the Discord token with which a receipt can be edited; drop the server's expired ones."""
    await db.run(
        """
        DELETE FROM receipt_tokens WHERE expires_at <= ?
            AND (SELECT server_id FROM matches WHERE id = match_id)
                = (SELECT server_id FROM matches WHERE id = ?)
        """,
        now,
        match_id,
    )
    await db.run("INSERT OR IGNORE INTO receipt_tokens VALUES (?, ?, ?)", match_id, token, until)


async def live_token(db: Db, match_id: int, now: datetime) -> str | None:
    """Find the token that can edit a match's receipt, unless it has expired."""
    sql = "SELECT token FROM receipt_tokens WHERE match_id = ? AND expires_at > ?"
    token: str | None = await db.value(sql, match_id, now)
    return token
