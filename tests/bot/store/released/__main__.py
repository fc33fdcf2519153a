"""Saves a made-up league in the newest format. Run once, when that format is released."""

import asyncio
import sqlite3
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from bot.store.sqlite import schema
from tests.club import SAMPLES, link, open_club


async def use_everything(club):
    await club("admin", "/admin setup channel:#ranking timezone:Asia/Tokyo log_channel:#general")
    await club("admin", "/admin roles @Gold 5010", "/admin ladder add Fever #ranking")
    await club.load(SAMPLES / "clean.csv")
    await club.play("alice 2-1 ft2 bob", "bob 30-25 ちはる", "leaver 5-0 alice", "cheat 9-0 bob")
    await club("bob", "click Dispute", "/claim Ren")
    await club("alice", "/profile Japan アリス alice_1 hello")
    await club("leaver", "/privacy delete", "click Delete")
    await club("admin", "/mod ban @cheat", "/mod edit 8 30-20", "/mod merge Aoi @alice")
    await club("admin", "/admin rules base:5", "click Apply")
    await club("admin", "/admin season start Winter", "click Start season")
    neighbour = await club.neighbour("Neighbours")
    await link(club, neighbour)
    await neighbour.play("alice 10-8 dave")
    await club.wait("6d")
    await club("bob", "/queue")
    await club("alice", "/queue")
    await club.play("bob 10-3 alice")
    await club.load(club.file("2026-12-08,Bobby,Ali,10-3"))
    await club("admin", "/mod merge Bobby @bob", "/mod merge Ali @alice", "click Count once")
    await club("admin", "/admin board", "/mod hide @ちはる", "/mod may_dispute @bob False")
    await club("admin", "/admin site", "click Agree and publish", "wait 1s")
    await club("alice", "click Show my name")
    for name in ("Cup", "Open"):
        await club("admin", f"/event create {name} single", "/event add @alice", "/event add Guest")
        await club("admin", "/event start", "click Start", "wait 1m")
        if name == "Cup":
            await club("admin", "/mod report @alice Guest 3-0", "wait 1m")
    names = club.file("山田,123456789012345678", header="name,discord_id")
    await club("admin", f"/admin names {names}", "click Tie names", "click Go ahead")
    await club("admin", "/admin link create", f"/admin import {SAMPLES / 'hiku-format.txt'}")
    await club("bob", "/queue ft10")


async def main():
    with TemporaryDirectory() as folder:
        async with open_club(Path(folder)) as club:
            await use_everything(club)
        with closing(sqlite3.connect(club.database)) as connection:
            lines = list(connection.iterdump())
            for pragma in ("application_id", "user_version"):
                [(value,)] = connection.execute(f"PRAGMA {pragma}")
                lines.append(f"PRAGMA {pragma} = {value};")
    dump = Path(__file__).with_name(f"format-{len(schema.MIGRATIONS)}.sql")
    with dump.open("x", encoding="utf-8") as stream:
        print("-- The players are made up.", *lines, sep="\n", file=stream)


asyncio.run(main())
