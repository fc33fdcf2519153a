import asyncio
import sqlite3
from contextlib import closing

import pytest

from bot.errors import UserError
from bot.store.sqlite import backups, meta, schema
from bot.store.sqlite.store import open_store
from tests.club import A_WEDNESDAY
from tests.replies import says


async def set_on_writer(club, pragma):
    async with club.sandbox.bot.store.write() as db:
        await db.run(f"PRAGMA {pragma}")


async def test_a_locked_database_gives_a_clear_reply(club):
    await club.play("alice 1-0 bob")
    await set_on_writer(club, "busy_timeout = 10")
    with closing(sqlite3.connect(club.database)) as intruder:
        intruder.execute("BEGIN IMMEDIATE")
        assert says("store.locked", await club("alice", "/report @bob 2-0"))
        assert len(await club.board()) == 2
    assert "Match #2" in await club("alice", "/report @bob 2-0")


@pytest.mark.parametrize(("nickname", "locale"), [("Alicia", "en-US"), (None, "ja")])
async def test_a_new_nickname_or_language_stops_nobody_reading_a_locked_database(
    club, nickname, locale
):
    await club.play("alice 1-0 bob")
    await set_on_writer(club, "busy_timeout = 10")
    guild = club.sandbox.env.backend.guilds[club.guild.handle.id]
    guild.members[club.guild.member("alice").id].nick, club.sandbox.locale = nickname, locale
    with closing(sqlite3.connect(club.database)) as intruder:
        intruder.execute("BEGIN IMMEDIATE")
        assert "bob" in await club("alice", "/leaderboard")


async def test_a_full_disk_gives_a_clear_reply_and_no_half_written_match(club):
    await set_on_writer(club, "max_page_count = 1")
    for stored in range(200):
        if "disk is full" in await club(f"p{stored}", "/report @bob 1-0"):
            break
    assert 0 < stored < 199
    assert club.sql("SELECT count(*), max(number) FROM matches") == [(stored, stored)]
    assert club.sql("SELECT count(*), sum(park) FROM standings") == [
        (stored + 1, 5000 * (stored + 1))
    ]
    await set_on_writer(club, "max_page_count = 100000")
    assert f"Match #{stored + 1}" in await club("alice", "/report @bob 1-0")


async def test_a_commit_is_synced_and_never_saves_another_tasks_half_done_write(tmp_path):
    async with open_store(tmp_path / "a.db", A_WEDNESDAY) as store:

        async def write(key, fail):
            async with store.write() as db:
                assert await db.value("PRAGMA synchronous") == 2
                await meta.put(db, key, "x")
                await asyncio.sleep(0.01)
                if fail:
                    raise KeyError

        await asyncio.gather(write("lost", True), write("kept", False), return_exceptions=True)
        assert [await meta.get(store.reader, key) for key in ("lost", "kept")] == [None, "x"]


async def refusal(path):
    with pytest.raises(UserError) as refused:
        async with open_store(path, A_WEDNESDAY):
            pass
    return refused.value.key


async def test_files_that_must_not_be_opened_are_refused_untouched(tmp_path):
    async with open_store(tmp_path / "newer.db", A_WEDNESDAY):
        assert await refusal(tmp_path / "newer.db") == "operator.in_use"
    for name, sql in (
        ("newer.db", "PRAGMA user_version = 99"),
        ("theirs.db", "CREATE TABLE t (a)"),
    ):
        with closing(sqlite3.connect(tmp_path / name)) as connection:
            connection.execute(sql)
    (tmp_path / "text.db").write_text("not a database, though it is long enough to be one" * 9)
    expected = {
        "newer": "operator.newer_database",
        "theirs": "operator.foreign_database",
        "text": "store.damaged",
    }
    for name, key in expected.items():
        before = (tmp_path / f"{name}.db").read_bytes()
        assert await refusal(tmp_path / f"{name}.db") == key
        assert (tmp_path / f"{name}.db").read_bytes() == before


async def test_a_migration_is_backed_up_first_and_is_all_or_nothing(tmp_path, monkeypatch):
    path, script, released = tmp_path / "a.db", tmp_path / "next.sql", len(schema.MIGRATIONS)
    async with open_store(path, A_WEDNESDAY):
        monkeypatch.setattr(schema, "MIGRATIONS", [*schema.MIGRATIONS, script])
    script.write_text("CREATE TABLE extra (a); SELECT * FROM missing")
    with pytest.raises(sqlite3.OperationalError):
        async with open_store(path, A_WEDNESDAY):
            pass
    script.write_text("CREATE TABLE extra (a)")
    async with open_store(path, A_WEDNESDAY) as store:
        assert await store.reader.value("PRAGMA user_version") == released + 1
    [backup] = (tmp_path / "backups").iterdir()
    with closing(sqlite3.connect(backup)) as connection:
        assert connection.execute("PRAGMA user_version").fetchone() == (released,)


async def test_backups_are_daily_and_bounded(club):
    club.sandbox.bot.store.backups_kept = 3
    await club.play("alice 1-0 bob")
    await club.wait("5d")
    kept = sorted(path.name for path in (club.database.parent / "backups").iterdir())
    assert kept == [f"demo-daily-202612{day:02}T120000.db" for day in (5, 6, 7)]


async def test_a_commit_reaches_the_disk_on_macos_too(tmp_path):
    async with open_store(tmp_path / "a.db", A_WEDNESDAY) as store, store.write() as db:
        assert await db.value("PRAGMA fullfsync") == 1


async def test_an_old_sqlite_is_refused_at_the_start(tmp_path, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    assert await refusal(tmp_path / "a.db") == "operator.old_sqlite"


async def test_a_backup_from_a_wrong_clock_is_the_first_to_go(club):
    for year in (2030, 2026):
        kept = await backups.take(club.database, "daily", A_WEDNESDAY.replace(year=year), kept=1)
    assert list(kept.parent.iterdir()) == [kept]
