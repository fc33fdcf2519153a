"""Many servers at once."""

import asyncio
import random
import signal
import time
from bisect import bisect_left
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from tests import leagues
from tests.benchmarks.interfaces.meters import megabytes, ms, outcome, percentile
from tests.loopback import seeding
from tests.loopback.launcher import puyorank, query, running
from tests.loopback.server import Discord
from tests.loopback.waiting import until

_REPORTING_SECONDS = 20


async def sustained_reports():
    """100 servers of 1,000 matches, each with one report in flight at all times."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        async with Discord(100) as discord:
            await _seed(discord, folder, matches=1000, players=50, days=1095)
            async with running(discord, folder) as bot:
                await bot.ready()
                start = time.perf_counter()
                each = await asyncio.gather(*(_report_on(g, start) for g in discord.guilds))
                elapsed = time.perf_counter() - start
                await bot.stop(signal.SIGKILL)
        reports = [report for reports in each for report in reports]
        stored = {request_id for (request_id,) in query(folder, "SELECT request_id FROM matches")}
        lost = sum(report.id not in stored for report in reports)
        waits = [report.replies[0].arrived - report.sent for report in reports]
        print(
            f"{len(reports) / elapsed:.0f} reports a second for {elapsed:.0f} s over 100 servers;"
            f" median {ms(percentile(waits, 50))} ms, p99 {ms(percentile(waits, 99))} ms."
            f" After SIGKILL, {lost} of {len(reports):,} lost."
        )
        code, output = await puyorank(folder, "check")
        assert not lost and not code, output


async def _report_on(guild, start):
    reports = []
    while time.perf_counter() < start + _REPORTING_SECONDS:
        turn = len(reports)
        # Reporters take turns and scores differ, so that no guard refuses a report.
        one, two = turn % 50, (turn + random.randrange(1, 50)) % 50
        report = await guild.member(f"p{one}").slash(
            "report", opponent=guild.member(f"p{two}"), score=f"{turn + 1}-{turn}"
        )
        assert (await outcome(report)).pinged
        reports.append(report)
    return reports


async def weekly_posts():
    """1,000 servers of 300 matches, all due at once, each post with its chart."""
    with TemporaryDirectory() as name:
        folder = Path(name)
        async with Discord(1000) as discord:
            await _seed(discord, folder, matches=300, players=20, days=90)
            async with seeding.opened(discord, folder) as store:
                for guild in discord.guilds:
                    await seeding.owe_weekly_post(store, guild)
            async with running(discord, folder) as bot:
                await bot.ready()
                start, memory = time.perf_counter(), megabytes(bot.process.pid)
                for guild in discord.guilds:
                    await until(lambda guild=guild: guild.posts)
                elapsed = time.perf_counter() - start
                await bot.stop()
    posts = Counter(len(guild.posts) for guild in discord.guilds)
    charts = sum(bool(guild.posts[0].files) for guild in discord.guilds)
    times = [request.arrived for request in discord.requests]
    busiest = max(bisect_left(times, at + 1) - index for index, at in enumerate(times))
    print(
        f"{posts[1]:,} of 1,000 servers got exactly one post, {charts:,} with a chart, in"
        f" {elapsed:.0f} s. The busiest second held {busiest} requests; Discord allows 50."
        f" The bot's process in 1,000 servers: {memory:.0f} MB."
    )
    assert set(posts) == {1}


async def _seed(discord, folder, **shape):
    async with seeding.opened(discord, folder) as store:
        for guild in discord.guilds:
            matches = leagues.league(seed=random.getrandbits(32), end=discord.now(), **shape)
            await seeding.add_matches(store, guild, matches)
