"""What one server's heaviest work costs another, each against its target."""

import time

from tests import leagues
from tests.benchmarks.interfaces import histories
from tests.benchmarks.interfaces.meters import Stopwatch, percentile, print_target, sampling
from tests.benchmarks.interfaces.pressure import Bystanders

_LARGE = 100_000


async def writer(trial):
    """Another server's receipts, while one imports, voids its oldest match and undoes it all."""
    async with histories.fresh() as (discord, _, _):
        home, other, _ = discord.guilds
        admin, others, watch = home.member("admin"), Bystanders(other), Stopwatch()
        players = min(5000, max(2, trial.matches // 20))
        file = histories.as_csv(
            leagues.league(trial.matches, players, trial.seed, end=discord.now())
        )
        await others.report()

        async def meanwhile(what, work):
            async with sampling(others.report, 0.01) as reports:
                start = time.perf_counter()
                reply = await work
                elapsed = time.perf_counter() - start
            waits = [1000 * receipt for _, receipt in reports]
            print_target(
                f"Receipt p99 during {what} ({trial.matches:,} matches)",
                percentile(waits, 99),
                100 if trial.matches <= _LARGE else 500,
                "ms",
                f"worst {max(waits):,.0f} ms, of {len(waits):,} in {elapsed:.1f} s",
            )
            return reply

        preview = await meanwhile("a preview", watch.slash(admin, "admin import", file=file))
        done = await meanwhile(
            "an import", watch.click(admin, preview, "button.import_shown", says="import.done")
        )
        await meanwhile("a void", watch.insist(admin, "mod void", match=1, says="mod.voided"))
        question = await watch.click(admin, done, "button.undo_import")
        await meanwhile(
            "an undo", watch.click(admin, question, "button.remove_matches", says="import.undone")
        )
