"""PUYORANK_KILLS=100 makes the full run."""

import asyncio
import os
import random
import re
import signal
from collections import Counter

import pytest

from tests.loopback.launcher import puyorank, query, running
from tests.loopback.server import Discord
from tests.loopback.waiting import until

pytestmark = pytest.mark.slow

KILLS = int(os.environ.get("PUYORANK_KILLS", 3))
REPORTERS = 12
MOST_REPORTS_EACH = 200


async def keep_reporting(guild, reports):
    for _ in range(MOST_REPORTS_EACH):
        # A new reporter each time, so that no guard against floods or repeats steps in.
        reporter = guild.member(f"player {len(reports)} {random.getrandbits(32)}")
        opponent = guild.member(f"regular {random.randrange(5)}")
        report = await reporter.slash("report", opponent=opponent, score=f"9-{random.randrange(9)}")
        reports.append(report)
        await report.reply()


async def kill_under_load(discord, folder, reports):
    async with running(discord, folder) as bot:
        # The reports that the last kill cut off come again, whether or not they were stored.
        cut_off = [report for report in reports if not report.acknowledged]
        for report in cut_off:
            await discord.interact(report.payload)
        await until(lambda: all(report.acknowledged for report in cut_off))
        guilds = random.choices(discord.guilds, k=REPORTERS)
        load = [asyncio.create_task(keep_reporting(guild, reports)) for guild in guilds]
        enough = len(reports) + REPORTERS + 1
        await until(lambda: len(reports) >= enough)
        await asyncio.sleep(random.uniform(0, 0.4))
        await bot.stop(signal.SIGKILL)
        for reporter in load:
            reporter.cancel()


async def test_no_acknowledged_match_is_lost_and_none_is_doubled(tmp_path):
    reports = []
    async with Discord(guilds=3) as discord:
        for _ in range(KILLS):
            await kill_under_load(discord, tmp_path, reports)

    stored = query(tmp_path, "SELECT request_id, number, player1 FROM matches")
    numbers = {request_id: number for request_id, number, _ in stored}
    told = {
        report.id: int(re.search(r"#(\d+)", reply.text)[1])
        for report in reports
        for reply in report.replies
    }
    assert len(told) >= KILLS
    assert told.items() <= numbers.items()
    assert numbers.keys() <= {report.id for report in reports}
    assert set(Counter(reporter for *_, reporter in stored).values()) == {1}
    code, output = await puyorank(tmp_path, "check")
    assert code == 0 and f"all {len(stored):,} counted matches" in output
