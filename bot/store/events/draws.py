"""An event's phases and fixtures."""

from collections.abc import Sequence
from typing import Any

from bot.store.sqlite.db import Db, columns
from ratings.events.draw import Draw, Fixture, Phase, Section, Source

_COLUMNS = "number, phase, section, round, rounds_left, kind1, of1, kind2, of2, format"
_SECTIONS = {section.value: section for section in Section}


async def of_event(db: Db, event_id: int) -> Draw:
    """Fetch an event's draw. It is empty before the start, and for an event from a file."""
    where = "WHERE event_id = ? ORDER BY number"
    phases = await db.all(Phase, f"SELECT {columns(Phase)} FROM phases {where}", event_id)
    return Draw(phases, await db.all(_read, f"SELECT {_COLUMNS} FROM fixtures {where}", event_id))


async def fixture(db: Db, event_id: int, number: int) -> Fixture | None:
    sql = f"SELECT {_COLUMNS} FROM fixtures WHERE event_id = ? AND number = ?"
    return await db.one(_read, sql, event_id, number)


async def add(db: Db, event_id: int, draw: Draw) -> None:
    marks = ", ".join("?" * len(Phase._fields))
    await db.run_many(
        f"INSERT INTO phases (event_id, {columns(Phase)}) VALUES (?, {marks})",
        [(event_id, *phase) for phase in draw.phases],
    )
    await put_fixtures(db, event_id, draw.fixtures)


async def put_fixtures(db: Db, event_id: int, fixtures: Sequence[Fixture]) -> None:
    """Store fixtures, in place of any with the same numbers."""
    await db.run_many(
        f"INSERT OR REPLACE INTO fixtures (event_id, {_COLUMNS}) VALUES ({', '.join('?' * 11)})",
        [(event_id, *it[:5], *it.one, *it.two, it.format) for it in fixtures],
    )


async def remove(db: Db, event_id: int) -> None:
    for table in ("fixtures", "phases", "fixture_calls", "absences"):
        await db.run(f"DELETE FROM {table} WHERE event_id = ?", event_id)


def _read(*row: Any) -> Fixture:
    number, phase, section, in_round, rounds_left, kind1, of1, kind2, of2, format = row
    one, two = Source(kind1, of1), Source(kind2, of2)
    return Fixture(number, phase, _SECTIONS[section], in_round, rounds_left, one, two, format)
