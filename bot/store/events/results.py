"""What each fixture was given, and which playable ones have been called."""

from typing import NamedTuple

from bot.store.events.records import FixtureResult
from bot.store.sqlite.db import Db, columns

_SELECT = f"SELECT {columns(FixtureResult)} FROM fixture_results"


class Called(NamedTuple):
    fixture: int
    seed1: int
    seed2: int


async def of_event(db: Db, event_id: int) -> dict[int, FixtureResult]:
    """Map each fixture that has a result to it."""
    found = await db.all(FixtureResult, f"{_SELECT} WHERE event_id = ?", event_id)
    return {result.fixture: result for result in found}


async def of_match(db: Db, match_id: int) -> FixtureResult | None:
    return await db.one(FixtureResult, f"{_SELECT} WHERE match_id = ?", match_id)


async def put(db: Db, event_id: int, result: FixtureResult) -> None:
    """Store a fixture's result, and count its match among the event's."""
    marks = ", ".join("?" * len(result))
    await db.run(
        f"INSERT OR REPLACE INTO fixture_results (event_id, {columns(FixtureResult)})"
        f" VALUES (?, {marks})",
        event_id,
        *result,
    )
    await db.run("UPDATE matches SET event_id = ? WHERE id = ?", event_id, result.match_id)


async def remove(db: Db, event_id: int, result: FixtureResult) -> None:
    """Empty a fixture. Its match stays in the log, as a casual one."""
    sql = "DELETE FROM fixture_results WHERE event_id = ? AND fixture = ?"
    await db.run(sql, event_id, result.fixture)
    await db.run("UPDATE matches SET event_id = NULL WHERE id = ?", result.match_id)


async def called(db: Db, event_id: int) -> set[Called]:
    sql = f"SELECT {columns(Called)} FROM fixture_calls WHERE event_id = ?"
    return set(await db.all(Called, sql, event_id))


async def note_called(db: Db, event_id: int, calls: list[Called]) -> None:
    sql = "INSERT OR REPLACE INTO fixture_calls VALUES (?, ?, ?, ?)"
    await db.run_many(sql, [(event_id, *call) for call in calls])


async def forget_called(db: Db, event_id: int, calls: set[Called]) -> None:
    sql = "DELETE FROM fixture_calls WHERE event_id = ? AND fixture = ?"
    await db.run_many(sql, [(event_id, call.fixture) for call in calls])
