"""What a restore keeps, when the bot's own copies expire, and who can read its files."""

import asyncio
import os
import sqlite3
import stat
from contextlib import closing
from datetime import timedelta
from pathlib import Path

import pytest

from bot.app import heartbeat
from bot.app.config import Hosting
from bot.league.moderation import carrying_over
from bot.store.sqlite import backups
from bot.store.sqlite.store import open_store
from tests.club import A_WEDNESDAY, open_club

RELEASED = Path(__file__).parents[1] / "store" / "released"
DELETE = ("/privacy delete", "click Delete")


@pytest.fixture
async def club(tmp_path):
    usual = os.umask(0o022)
    hosting = Hosting(tmp_path / "sites", "https://example.org/")
    async with open_club(tmp_path, hosting=hosting) as opened:
        await opened.play("zelda 2-1 bobby", "bobby 2-0 carol", "carol 2-1 zelda")
        await opened("admin", "/admin site", "click Agree and publish")
        for member in ("zelda", "bobby", "carol"):
            await opened(member, "/profile public:True")
        await opened.wait("5m")
        yield opened
    os.umask(usual)


async def back_up(club, name="copy.db"):
    await backups.copy(club.database, club.sandbox.folder / name)
    return club.sandbox.folder / name


async def restore(club, backup, meanwhile=lambda: None):
    """Stop the bot, restore and start it again. Returns what then appears in Discord."""
    sandbox, path = club.sandbox, club.database
    await sandbox.env.settle()
    await sandbox._stop_bot()
    meanwhile()
    await carrying_over.restore(backup, path, sandbox.env.now())
    await sandbox.env.restart_bot(await sandbox._new_bot(sandbox.env.now()))
    return await club.wait("5m")


def online(club):
    pages = (club.sandbox.folder / "sites").rglob("*.html")
    return "".join(page.read_text("utf-8") for page in pages)


def names(club):
    return {name for (name,) in club.sql("SELECT name FROM players")} - {None, "admin"}


def load(path, number, *changes):
    with closing(sqlite3.connect(path)) as connection:
        connection.executescript((RELEASED / f"format-{number}.sql").read_text("utf-8"))
        connection.executescript(";".join(changes))


def query(path, sql):
    with closing(sqlite3.connect(path)) as connection:
        return connection.execute(sql).fetchall()


async def test_a_deletion_and_a_no_outlast_a_restore(club):
    backup = await back_up(club)
    await club("zelda", *DELETE)
    await club("bobby", "/profile public:False")
    await restore(club, backup)
    assert "carol" in online(club)
    assert "zelda" not in online(club) and "bobby" not in online(club)
    assert b"zelda" not in club.database.read_bytes()
    assert len(club.results()) == 3


async def test_a_site_that_was_switched_off_stays_off(club):
    backup = await back_up(club)
    await club("admin", "/admin site", "click Switch off")
    await restore(club, backup)
    assert not online(club)


async def test_later_answers_are_kept_even_of_members_whom_the_backup_lacks(club):
    await club("bobby", "/profile public:False")
    backup = await back_up(club)
    await club("bobby", "/profile public:True")
    club.sql("UPDATE players SET agreed_at = 1234 WHERE name = 'bobby'")  # a time to recognise
    await club("dave", "/profile public:False")
    answers = "SELECT name, private, agreed_at FROM players ORDER BY name"
    before = club.sql(answers)
    await restore(club, backup)
    assert club.sql(answers) == before and "bobby" in online(club)


@pytest.mark.parametrize("lose", [Path.unlink, lambda path: path.write_bytes(b"ruined" * 999)])
async def test_with_no_database_to_read_sites_stay_off_and_staff_hear_why(club, lose):
    shown = await restore(club, await back_up(club), lambda: lose(club.database))
    assert "restored from a backup" in shown and not online(club)
    await club("admin", "/admin site", "click Agree and publish", "wait 5m")
    assert "carol" in online(club)


async def test_a_second_restore_erases_who_asked_and_not_whoever_had_their_id(club):
    early = await back_up(club, "early.db")
    await club.play("dave 2-0 carol", "erin 2-0 carol")
    late = await back_up(club, "late.db")
    await club("erin", *DELETE)
    await restore(club, early)
    await club.play("fred 2-0 carol")  # with dave's id
    await club("fred", *DELETE)
    await restore(club, late)
    assert names(club) == {"zelda", "bobby", "carol", "dave"}


async def test_a_name_claimed_after_the_backup_is_erased_too(club):
    await club.load(club.file("2026-03-14,Sheik,Impa,3-1"))
    backup = await back_up(club)
    await club("zelda", "/claim Sheik")
    await club("admin", "click Approve")
    await club("zelda", *DELETE)
    await restore(club, backup)
    assert names(club) == {"bobby", "carol", "Impa"}


@pytest.mark.parametrize("number", [1, 2])
async def test_both_databases_may_be_of_an_older_format(tmp_path, number):
    backup, path = tmp_path / "copy.db", tmp_path / "a.db"
    load(backup, number)
    [(player, account)] = query(backup, "SELECT min(id), user_id FROM players WHERE user_id")
    erase = f"UPDATE players SET user_id = NULL, name = NULL, erasure = 'x' WHERE id = {player}"
    load(path, number, erase)
    assert (await carrying_over.restore(backup, path, A_WEDNESDAY)).carried_over
    row = query(path, f"SELECT user_id, name FROM players WHERE id = {player}")
    assert account and row == [(None, None)]
    assert query(backup, "PRAGMA user_version") == [(number,)]


async def test_the_bots_own_copies_expire_once_enough_daily_ones_are_newer(tmp_path):
    path = tmp_path / "a.db"
    load(path, 2)
    async with open_store(path, A_WEDNESDAY):
        manual = await backups.take(path, "manual", A_WEDNESDAY, 3)
    await carrying_over.restore(manual, path, A_WEDNESDAY)
    kinds = []
    for day in (1, 2, 3):
        await backups.take_daily(path, A_WEDNESDAY + timedelta(days=day), kept=3)
        kinds.append({file.name.split("-")[1] for file in manual.parent.iterdir()})
    assert kinds == [{"before", "replaced", "manual", "daily"}] * 2 + [{"manual", "daily"}]


@pytest.mark.skipif(os.name != "posix", reason="file modes are POSIX's")
async def test_only_the_site_is_readable_by_other_users(club):
    folder = club.sandbox.folder
    async with heartbeat.beating(club.database, lambda: asyncio.sleep(0)):
        await backups.take_daily(club.database, A_WEDNESDAY, kept=1)
    files = [*folder.glob("demo.db*"), *(folder / "backups").iterdir()]
    assert {"demo.db-wal", "demo.db.heartbeat"} < {file.name for file in files}
    assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}
    for file in files:
        file.chmod(0o644)
    await club("admin", "restart")
    assert {stat.S_IMODE(file.stat().st_mode) for file in files} == {0o600}
    assert all(file.stat().st_mode & stat.S_IROTH for file in (folder / "sites").rglob("*"))
