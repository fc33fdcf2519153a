"""Work on a whole history, in a bot that has nothing else to do."""

import asyncio

import psutil

from tests import leagues
from tests.benchmarks.interfaces import histories
from tests.benchmarks.interfaces.meters import Stopwatch, print_target

_MATCHES, _PLAYERS = 100_000, 5000


async def import_and_void(trial):
    """The preview starts its worker. The void waits until the work that follows an import ends."""
    async with histories.fresh() as (discord, bot, _):
        admin, watch = discord.guilds[0].member("admin"), Stopwatch()
        file = histories.as_csv(leagues.league(_MATCHES, _PLAYERS, trial.seed, end=discord.now()))
        preview = await watch.slash(admin, "admin import", file=file)
        await watch.click(admin, preview, "button.import_shown", says="import.done")
        await _at_rest(bot)
        await watch.insist(admin, "mod void", match=1, says="mod.voided")
    [previewed], [imported], *_, [voided] = watch.seconds.values()
    note = f"{previewed:.1f} s and {imported:.1f} s"
    print_target(f"Preview and Import of {_MATCHES:,} matches", previewed + imported, 4, "s", note)
    print_target("Voiding the oldest of them", 1000 * voided, 500, "ms")


async def _at_rest(bot):
    while True:
        before = _cpu_seconds(bot)
        await asyncio.sleep(1)
        if abs(_cpu_seconds(bot) - before) < 0.05:
            return


def _cpu_seconds(bot):
    return sum(each.cpu_times().user for each in (psutil.Process(bot.process.pid), *bot.workers()))
