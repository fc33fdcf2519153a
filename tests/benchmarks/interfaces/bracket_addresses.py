"""Importing by address, from the bracket services on loopback."""

import time

from tests.benchmarks.interfaces import histories
from tests.benchmarks.interfaces.meters import Stopwatch, percentile, print_target, sampling
from tests.benchmarks.interfaces.pressure import Bystanders
from tests.loopback.launcher import query

_SETS = 2000
_SECONDS_TO_ANSWER = 0.3


async def large_event(trial):
    """Another server's receipts, while one fetches a start.gg event and imports it."""
    async with histories.fresh() as (discord, _, folder):
        home, other, _ = discord.guilds
        admin, others, sites = home.member("admin"), Bystanders(other), discord.bracket_sites
        sites.latency = _SECONDS_TO_ANSWER
        url = sites.add_startgg("major", "singles", sets=_SETS, players=_SETS // 2)
        await others.report()
        async with sampling(others.report, 0.02) as reports:
            start = time.perf_counter()
            asked = await admin.slash("admin import", url=url)
            preview = await asked.reply()
            await Stopwatch().click(admin, preview, "button.import_shown", says="import.done")
            elapsed = time.perf_counter() - start
        [(stored,)] = query(folder, f"SELECT count(*) FROM matches WHERE server_id = {home.id}")
    assert stored == _SETS
    assert any(f"of {_SETS:,}" in notice.text for notice in asked.progress)
    note = f"of {len(sites.requests)}; {len(asked.progress)} progress updates in {elapsed:.1f} s"
    print_target(f"Requests over the limit for {_SETS:,} sets", sites.limited, 0, "refused", note)
    waits = [1000 * receipt for _, receipt in reports]
    note = f"worst {max(waits):,.0f} ms, of {len(waits):,}"
    print_target("Receipt p99 during that import", percentile(waits, 99), 100, "ms", note)
