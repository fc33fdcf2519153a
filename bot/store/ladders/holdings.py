"""Counting what a server has stored, to hold it to its quotas."""

from typing import Literal

from bot.store.sqlite.db import Db

Holding = Literal["matches", "players", "events", "seasons"]

_BY_LADDER = "ladder_id IN (SELECT id FROM ladders WHERE server_id = ?)"
_COUNTS: dict[Holding, str] = {
    "matches": "SELECT count(*) FROM matches WHERE server_id = ?",
    "players": "SELECT count(*) FROM players WHERE server_id = ?",
    "events": f"SELECT count(*) FROM events WHERE {_BY_LADDER}",
    "seasons": f"SELECT count(*) FROM seasons WHERE {_BY_LADDER}",
}


async def count(db: Db, server_id: int, holding: Holding) -> int:
    """Count one kind of thing that a server has stored, even voided matches and merged names."""
    held: int = await db.value(_COUNTS[holding], server_id)
    return held
