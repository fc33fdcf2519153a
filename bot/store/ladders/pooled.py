"""Reading linked ladders' matches and names, to find a match that is recorded in both."""

from collections.abc import AsyncIterator
from typing import Any

from bot.store.sqlite.db import Db


def matches(db: Db, ladder_id: int) -> AsyncIterator[list[Any]]:
    """Read a ladder's counted matches, oldest first.

    A row is the id, the times as played and as entered in microseconds, the players, the
    result's fields, and whether it was imported.
    """
    sql = """
        SELECT id, +played_at, entered_at, player1, player2, score1, score2, first_to,
            set_length, games1, games2, import_id IS NOT NULL
        FROM matches WHERE ladder_id = ? AND counted = 1 ORDER BY played_at, id
    """
    return db.batches(sql, ladder_id)


async def name_keys(db: Db, server_id: int) -> list[tuple[int, str]]:
    """Pair each of a server's players with their name, and with each that was merged into them."""
    return await db.run(
        "SELECT coalesce(counts_as, id), name_key FROM players"
        " WHERE server_id = ? AND name_key IS NOT NULL",
        server_id,
    )
