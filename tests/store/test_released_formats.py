"""What an earlier release stored opens whole. `python -m tests.store.released` saves a sample."""

import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from bot.league.checking import check
from bot.store import open_store, schema, snapshot
from tests.club import A_WEDNESDAY

FORMATS = range(1, len(schema.MIGRATIONS) + 1)
LAYOUT = "SELECT name, sql FROM sqlite_schema ORDER BY name"


def rows(path, query):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(query).fetchall()


def query_for_each_table(path):
    for (table,) in rows(path, "SELECT name FROM sqlite_schema WHERE type = 'table'"):
        columns = ", ".join(name for _, name, *_ in rows(path, f"PRAGMA table_info({table})"))
        yield f"SELECT {columns} FROM {table}"


@pytest.mark.parametrize("number", FORMATS)
async def test_a_released_database_opens_whole(tmp_path, number):
    old, new = tmp_path / "old.db", tmp_path / "new.db"
    dump = Path(__file__).parent / "released" / f"format-{number}.sql"
    with closing(sqlite3.connect(old)) as connection:
        connection.executescript(dump.read_text(encoding="utf-8"))
    stored = {query: set(rows(old, query)) for query in query_for_each_table(old)}

    for path in (old, new):
        async with open_store(path, A_WEDNESDAY):
            pass

    assert rows(old, LAYOUT) == rows(new, LAYOUT), "a released migration was edited"
    assert all(before <= set(rows(old, query)) for query, before in stored.items())
    async with snapshot(old) as db:
        findings = await check(db)
    assert findings.matches and not findings.faults
