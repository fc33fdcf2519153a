"""A hosted site is rebuilt when its stamp changes, so the stamp must cover all that it reads."""

import sqlite3
from unittest.mock import patch

import pytest

from bot.demo import league
from bot.league.ladders import sites
from bot.site import building
from bot.store.sqlite.store import snapshot
from tests.club import A_WEDNESDAY, link, open_club

# The tables too long for the stamp to read, each with what an admin types to change it.
TOO_LONG = {
    "matches": ["/report @bob 2-0"],
    "standings": ["/report @bob 2-0"],
    "world_rows": ["/report @bob 2-0"],
    "post_archive": ["/admin announce", "click Post now"],
}


async def columns_read(club, read):
    """Name each stored column that `read` asks SQLite for, as (table, column)."""
    tables = {name for (name,) in club.sql("SELECT name FROM sqlite_schema WHERE type = 'table'")}
    found = set()

    def note(action, table, column, *_):
        if action == sqlite3.SQLITE_READ and table in tables and column:
            found.add((table, column))
        return sqlite3.SQLITE_OK

    # The oldest aiosqlite that we support cannot set an authorizer on its connection.
    def watched(*args, connect=sqlite3.connect, **options):
        connection = connect(*args, **options)
        connection.set_authorizer(note)
        return connection

    with patch("sqlite3.connect", watched):
        async with snapshot(club.database) as db:
            await read(db, club.guild.handle.id, A_WEDNESDAY)
    return found


async def stamp_of(club):
    async with snapshot(club.database) as db:
        return await sites.stamp(db, club.guild.handle.id, A_WEDNESDAY)


async def test_the_stamp_reads_every_column_that_a_build_reads(tmp_path):
    async with open_club(tmp_path) as club:
        await league.populate(club.sandbox, club.guild, "en")
        neighbour = await club.neighbour("Neighbour")
        await link(club, neighbour)
        for each in club, neighbour:
            await each("admin", "/admin site", "click Agree and publish")
        built_from = await columns_read(club, building.files)
        watched = await columns_read(club, sites.stamp)
    # The build got as far as the events and the linked ranking.
    assert {"fixtures", "world_aliases", *TOO_LONG} <= {table for table, _ in built_from}
    forgotten = sorted(it for it in built_from - watched if it[0] not in TOO_LONG)
    assert not forgotten, "add these to _WATCHED in bot/store/ladders/sites.py"


@pytest.mark.parametrize("table", TOO_LONG)
async def test_a_change_to_a_table_that_the_stamp_skips_still_changes_it(tmp_path, table):
    async with open_club(tmp_path) as club:
        await club.play("admin 2-1 bob")
        rows, stamp = club.sql(f"SELECT * FROM {table}"), await stamp_of(club)
        await club.wait("2m")
        assert await stamp_of(club) == stamp
        await club("admin", *TOO_LONG[table], "wait 2m")
        assert club.sql(f"SELECT * FROM {table}") != rows
        assert await stamp_of(club) != stamp
