"""Choices about the public site, and bans, through an export and into another server."""

import asyncio

import pytest
from click.testing import CliRunner

from bot.cli.site import site
from bot.text.i18n import Words
from tests.cogs.events.test_event_files import export
from tests.replies import says

AGREED = 1_700_000_000_000_000
WITH_IDS = "date,player1,player2,score,player1_discord_id,player2_discord_id"
ROW = "2026-11-01,Aoi,Ren,2-0,<@123456789012345671>,<@123456789012345672>"


@pytest.fixture
async def sent(club):
    """An export in which alice said yes, bob no and carol nothing, and dave is banned."""
    await club.play("alice 2-1 bob", "carol 2-0 dave")
    club.sql("UPDATE players SET agreed_at = ? WHERE name IN ('alice', 'dave')", AGREED)
    await club("bob", "/profile public:False")
    await club("admin", "/mod ban @dave")
    return await export(club)


@pytest.fixture
async def away(club):
    return await club.neighbour("Away")


def stored(club, column):
    sql = f"SELECT name, {column} FROM players WHERE server_id = ? AND {column} != 0"
    return dict(club.sql(sql, club.guild.handle.id))


def banned(club):
    return list(stored(club, "(id IN (SELECT player_id FROM bans))"))


@pytest.mark.parametrize("name", ["matches.csv", "all.zip"])
async def test_an_export_carries_choices_and_bans(sent, away, name):
    preview = await away("admin", f"/admin import {sent / name}")
    assert "will hold here: 1" in preview
    assert "player1_public" not in preview.replace("\\", "")
    assert "Bans carried over: 1" in await away("admin", "click Import")
    assert stored(away, "agreed_at") == {"alice": AGREED, "dave": AGREED}
    assert stored(away, "private") == {"bob": 1}
    assert stored(away, "file_name") == {}
    assert banned(away) == ["dave"]
    assert "dave" not in await away.board()
    assert says("import.nothing_new", await away("admin", f"/admin import {sent / name}"))


async def test_a_known_member_takes_a_no_but_not_a_yes(sent, away):
    await away.play("alice 5-0 bob")
    await away.load(sent / "matches.csv")
    assert stored(away, "agreed_at") == {"dave": AGREED}
    assert stored(away, "private") == {"bob": 1}


async def test_a_later_export_with_no_new_match_brings_a_no(club, sent, away):
    await away.load(sent / "matches.csv")
    await club("alice", "/profile public:False")
    assert "as they asked: 1" in await away.load(await export(club) / "matches.csv")
    assert stored(away, "private") == {"alice": 1, "bob": 1}


async def test_undoing_lifts_the_files_bans_and_keeps_a_no(club, sent, away):
    await away.load(sent / "matches.csv")
    assert "will be lifted: 1" in await away("admin", "click Undo import")
    await away("admin", "click Remove matches")
    assert (banned(away), banned(club)) == ([], ["dave"])
    assert stored(away, "private") == {"bob": 1}


async def test_undoing_spares_a_ban_that_staff_made_again(sent, away):
    await away.load(sent / "matches.csv")
    await away("admin", "/mod unban @dave", "/mod ban @dave", "/admin imports")
    await away("admin", "click Undo import", "click Remove matches")
    assert banned(away) == ["dave"]


async def test_an_admins_own_file_names_its_accounts_until_it_is_undone(club):
    await club.load(club.file(ROW, header=WITH_IDS))
    assert stored(club, "file_name") == {"Aoi": "Aoi", "Ren": "Ren"}
    await club("admin", "click Undo import", "click Remove matches")
    assert stored(club, "file_name") == {}


async def test_an_export_without_choices_gives_no_name_to_publish(club):
    await club.load(club.file(f"{ROW},", header=f"{WITH_IDS},ladder_setup"))
    assert club.results() == ["Aoi 2-0 Ren"]
    assert stored(club, "file_name") == stored(club, "agreed_at") == {}


async def test_a_no_carries_for_a_player_without_an_account(club, away):
    await club.load(club.file("2026-11-01,Aoi,Ren,2-0"))
    club.sql("UPDATE players SET private = 1 WHERE name = 'Ren'")
    await away.load(await export(club) / "matches.csv")
    assert stored(away, "private") == {"Ren": 1}


async def test_cells_that_a_spreadsheet_rewrote_are_read(club):
    header = f"{WITH_IDS},player1_public,player2_public,player1_banned,player2_banned"
    await club.load(club.file(f"{ROW},2023/11/14 22:13:20,No,FALSE,TRUE", header=header))
    assert stored(club, "agreed_at") == {"Aoi": AGREED}
    assert (stored(club, "private"), banned(club)) == ({"Ren": 1}, ["Ren"])


@pytest.mark.parametrize("column", ["player1_public", "player2_banned"])
async def test_an_unreadable_cell_refuses_the_file(club, column):
    file = club.file(f"{ROW},maybe", header=f"{WITH_IDS},{column}")
    assert "“maybe”" in await club("admin", f"/admin import {file}")
    assert club.results() == []


async def test_a_files_site_hides_who_said_no_or_is_banned(sent):
    arguments = [str(sent / "site"), "--file", str(sent / "all.zip")]
    result = await asyncio.to_thread(CliRunner().invoke, site, arguments, obj=Words("en"))
    assert result.exit_code == 0, result.output
    pages = "".join(page.read_text() for page in (sent / "site").rglob("*.html"))
    assert [name for name in ("alice", "bob", "carol", "dave") if name in pages] == ["alice"]
