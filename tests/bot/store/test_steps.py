"""A long transaction gives way to other servers, and is still all or nothing."""

import asyncio
import random
import shutil
import sqlite3
from contextlib import closing, suppress
from datetime import timedelta

import pytest

from bot.league.health.consistency import check
from bot.requester import Requester, requester
from bot.store.ladders import ladders
from bot.store.matches import matches
from bot.store.matches.records import State
from bot.store.sqlite import backups, writer
from bot.store.sqlite.db import BATCH, Db
from bot.store.sqlite.store import open_store, snapshot
from tests.club import A_WEDNESDAY
from tests.replies import says

ONE, TWO = 1, 2
NAMES = "SELECT name FROM players WHERE server_id = ? ORDER BY id"


@pytest.fixture
async def store(tmp_path):
    async with open_store(tmp_path / "a.db", A_WEDNESDAY) as opened:
        async with opened.write() as db:
            await db.run("INSERT INTO servers (id, name) VALUES (1, 'one'), (2, 'two')")
        yield opened


def as_server(server_id, work):
    async def run():
        requester.set(Requester(server_id))
        return await work

    return asyncio.create_task(run())


async def add(db, server_id, name):
    await db.run("INSERT INTO players (server_id, name) VALUES (?, ?)", server_id, name)


async def write(store, server_id, name, **options):
    async with store.write(**options) as db:
        await add(db, server_id, name)


class LongWork:
    """Adds a name, gives way until told how to end, and adds another."""

    def __init__(self, store):
        self.begun, self.ending = asyncio.Event(), None
        self.task = as_server(ONE, self._run(store))

    async def _run(self, store):
        async with store.write() as db:
            await add(db, ONE, "first")
            self.begun.set()
            while not self.ending:
                await db.give_way()
                await asyncio.sleep(0)
            await add(db, ONE, "last")
            if self.ending == "fail":
                raise KeyError

    async def end(self, ending):
        self.ending = ending
        if ending == "cancel":
            self.task.cancel()
        with suppress(KeyError, asyncio.CancelledError):
            await self.task


async def interrupted(store):
    work = LongWork(store)
    await work.begun.wait()
    await as_server(TWO, write(store, TWO, "neighbour"))
    return work


async def on_snapshot(path):
    async with snapshot(path) as db:
        return await db.values(NAMES, ONE)


@pytest.mark.parametrize(
    ("ending", "kept"), [("commit", ["first", "last"]), ("fail", []), ("cancel", [])]
)
async def test_others_go_on_and_its_own_server_sees_all_or_nothing(store, ending, kept):
    work = await interrupted(store)
    read = as_server(ONE, store.reader.values(NAMES, ONE))
    outside = asyncio.create_task(on_snapshot(store.path))
    assert await as_server(TWO, store.reader.values(NAMES, TWO)) == ["neighbour"]
    assert store.busy == {ONE, 0}
    await work.end(ending)

    assert await read == await outside == kept
    assert await store.reader.values(NAMES, TWO) == ["neighbour"]
    assert await store.reader.value("SELECT count(*) FROM undo_log") == 0
    assert not store.busy


async def test_its_own_servers_writes_follow_it_in_order_and_outlive_its_failure(store):
    work = await interrupted(store)
    later = [as_server(ONE, write(store, ONE, name)) for name in "abc"]
    later.append(as_server(TWO, write(store, ONE, "d", across_servers=True)))
    await asyncio.sleep(0.05)
    assert not any(task.done() for task in later)
    await work.end("fail")
    await asyncio.gather(*later)
    assert await store.reader.values(NAMES, ONE) == list("abcd")


async def test_what_a_kill_leaves_is_undone_by_the_next_reader(store, tmp_path):
    work = await interrupted(store)
    for suffix in ("", "-wal"):
        shutil.copy(f"{store.path}{suffix}", tmp_path / f"killed.db{suffix}")
    await work.end("commit")
    with closing(sqlite3.connect(tmp_path / "killed.db")) as connection:
        assert connection.execute(NAMES, [ONE]).fetchall() == [("first",)]

    assert await on_snapshot(tmp_path / "killed.db") == []


async def add_matches(db, server_id, count):
    """Add matches between two new players, on a new ladder."""
    ladder = await ladders.get(db, await ladders.add(db, server_id, "ladder"))
    sql = "INSERT INTO players (server_id, name) VALUES (?1, 'a'), (?1, 'b') RETURNING id"
    match = matches.NewMatch(0, 0, *await db.values(sql, server_id), 2, 1, 2)
    await matches.add(db, ladder, [match] * count, State.CONFIRMED, A_WEDNESDAY)


async def test_an_undo_drops_only_its_own_new_matches_wherever_it_is_cut_short(
    store, tmp_path, monkeypatch
):
    async with store.write() as db:
        await add_matches(db, ONE, 2)
        await add_matches(db, TWO, 3)
    copies, settle_some = [], writer.undo_log.settle_some

    async def copy_and_settle(db, server_id):
        copies.append(tmp_path / f"{len(copies)}.db")
        await backups.copy(store.path, copies[-1])
        return await settle_some(db, server_id)

    async def fail():
        async with store.write() as db:
            for count in (BATCH, 1):
                await add_matches(db, ONE, count)
                await db.give_way()
            raise KeyError

    with monkeypatch.context() as patch, pytest.raises(KeyError):
        patch.setattr(writer, "_LONGEST_STEP_SECONDS", -1)
        patch.setattr(writer.undo_log, "settle_some", copy_and_settle)
        await as_server(ONE, fail())

    assert len(copies) > 2
    for path in (store.path, *copies):
        async with snapshot(path) as db:
            left = await db.run("SELECT server_id, number FROM matches ORDER BY id")
        assert left == [(ONE, 1), (ONE, 2), (TWO, 1), (TWO, 2), (TWO, 3)], path.name


async def test_any_deleted_row_can_be_put_back(store):
    """That needs a key, and ids that another server cannot be given meanwhile."""
    surrogate = "id INTEGER PRIMARY KEY"
    for name, sql in await store.reader.run(
        "SELECT name, sql FROM sqlite_schema WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    ):
        assert "PRIMARY KEY" in sql, name
        if f" {surrogate}" in sql and name not in ("servers", "undo_log"):
            assert f"{surrogate} AUTOINCREMENT" in sql, name


def everything(club):
    tables = club.sql("SELECT name FROM sqlite_schema WHERE type = 'table'")
    bookkeeping = ("sqlite_sequence", "jobs")
    return {t: set(club.sql(f"SELECT * FROM {t}")) for (t,) in tables if t not in bookkeeping}


def history(club, seed):
    rng, start = random.Random(seed), A_WEDNESDAY - timedelta(days=400)
    rows = [
        "{:%Y-%m-%d %H:%M},p{},p{},3-{}".format(
            start + timedelta(hours=hour), *rng.sample(range(1200), 2), rng.randrange(3)
        )
        for hour in range(seed, 7500, 3)
    ]
    return club.file(*rows, name=f"{seed}.csv")


@pytest.mark.slow
@pytest.mark.parametrize(
    "lines",
    [
        ('/admin import "{file}"', "click Import"),
        ("/admin imports", "click Undo 1", "click Remove matches"),
        ("/mod void 1",),
        ("/mod merge p1 p2",),
    ],
    ids=lambda lines: lines[0],
)
async def test_a_command_that_fails_after_its_steps_leaves_every_row_as_it_was(
    club, monkeypatch, lines
):
    await club.load(history(club, 0))
    await club.wait("1m")
    *first, last = (line.format(file=history(club, 1)) for line in lines)
    await club("admin", *first)
    before, finish = everything(club), writer.undo_log.finish
    monkeypatch.setattr(writer, "_LONGEST_STEP_SECONDS", -1)

    async def fail_once(db: Db, server_id):
        monkeypatch.setattr(writer.undo_log, "finish", finish)
        await db.run("PRAGMA max_page_count = 1")
        try:
            await db.run("INSERT INTO meta VALUES ('filler', zeroblob(50000000))")
        finally:
            await db.run("PRAGMA max_page_count = 1000000")

    monkeypatch.setattr(writer.undo_log, "finish", fail_once)
    assert says("store.full", await club("admin", last))
    assert everything(club) == before

    await club("admin", *first, last)
    assert everything(club)["matches"] != before["matches"]
    async with snapshot(club.database) as db:
        assert not (await check(db, A_WEDNESDAY + timedelta(days=1))).faults
