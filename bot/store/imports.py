"""Imports, from preview to undo."""

import json
from collections.abc import AsyncIterator, Iterable
from dataclasses import dataclass
from datetime import datetime
from typing import Any, Literal

from bot.models import Ladder
from bot.store.db import Db, columns
from ratings.park import Rules

_OF_SERVER = "ladder_id IN (SELECT id FROM ladders WHERE server_id = ?)"


@dataclass(frozen=True, slots=True)
class Import:
    id: int
    ladder_id: int
    state: Literal["preview", "applied", "undone"]
    matches: int
    since: datetime
    applied_at: datetime | None
    rules_before: Rules | None
    seasons: list[dict[str, Any]]


_SELECT = f"SELECT {columns(Import)} FROM imports WHERE {_OF_SERVER}"


async def add(
    db: Db, ladder_id: int, matches: int, since: datetime, seasons: list[dict[str, Any]]
) -> int:
    import_id: int = await db.value(
        "INSERT INTO imports (ladder_id, matches, since, seasons) VALUES (?, ?, ?, ?) RETURNING id",
        ladder_id,
        matches,
        since,
        seasons,
    )
    return import_id


async def stage(db: Db, import_id: int, kind: str, batches: Iterable[str]) -> None:
    await db.run_many(
        "INSERT INTO import_batches (import_id, kind, rows) VALUES (?, ?, ?)",
        [(import_id, kind, batch) for batch in batches],
    )


async def staged(db: Db, import_id: int, kind: str) -> AsyncIterator[list[Any]]:
    sql = "SELECT id FROM import_batches WHERE import_id = ? AND kind = ? ORDER BY id"
    for batch_id in await db.values(sql, import_id, kind):
        yield json.loads(await db.value("SELECT rows FROM import_batches WHERE id = ?", batch_id))


async def find(db: Db, server_id: int, import_id: int) -> Import | None:
    return await db.one(Import, f"{_SELECT} AND id = ?", server_id, import_id)


async def applied(db: Db, server_id: int, limit: int) -> list[Import]:
    sql = f"{_SELECT} AND state = 'applied' ORDER BY id DESC LIMIT ?"
    return await db.all(Import, sql, server_id, limit)


async def applied_ids(db: Db, server_id: int) -> list[int]:
    return [each.id for each in await applied(db, server_id, limit=-1)]


async def mark_applied(db: Db, import_id: int, rules_before: Rules | None, now: datetime) -> None:
    await db.run("DELETE FROM import_batches WHERE import_id = ?", import_id)
    await db.run(
        "UPDATE imports SET state = 'applied', applied_at = ?, rules_before = ? WHERE id = ?",
        now,
        rules_before,
        import_id,
    )


async def take_back(db: Db, undone: Import) -> set[int]:
    """Delete an import's matches. Returns the players that they named."""
    brought = "ladder_id = ?1 AND import_id = ?2"
    named = await db.values(
        f"SELECT entered1 FROM matches WHERE {brought}"
        f" UNION SELECT entered2 FROM matches WHERE {brought}",
        undone.ladder_id,
        undone.id,
    )
    await db.run(f"DELETE FROM matches WHERE {brought}", undone.ladder_id, undone.id)
    await db.run("UPDATE imports SET state = 'undone' WHERE id = ?", undone.id)
    return set(named)


async def drop_preview(db: Db, import_id: int) -> None:
    await db.run("DELETE FROM imports WHERE id = ? AND state = 'preview'", import_id)


async def drop_previews(db: Db, server_id: int) -> None:
    await db.run(f"DELETE FROM imports WHERE {_OF_SERVER} AND state = 'preview'", server_id)


async def fingerprints(db: Db, ladder_id: int) -> AsyncIterator[list[Any]]:
    """Every match's id, then its time, players and scores as entered and as they stand."""
    async for rows in db.batches(
        """
        SELECT id, entered_at, entered1, entered2, entered_score1, entered_score2,
            +played_at, player1, player2, score1, score2
        FROM matches WHERE ladder_id = ?
        """,
        ladder_id,
    ):
        yield rows


async def before_edits(db: Db, ladder: Ladder) -> list[tuple[int, int, int, dict[str, Any]]]:
    """For each edit: the match's id, its players as they stand, and what the log says it was."""
    return await db.run(
        """
        SELECT m.id, m.player1, m.player2, a.before
        FROM audit a JOIN matches m ON m.server_id = a.server_id AND m.number = a.match_number
        WHERE a.server_id = ? AND a.action = 'edit' AND m.ladder_id = ?
        """,
        ladder.server_id,
        ladder.id,
    )
