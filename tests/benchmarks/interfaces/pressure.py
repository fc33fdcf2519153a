"""What heavy work in one server does to the event loop, and to players in another."""

from itertools import count

from tests.benchmarks.interfaces.meters import ms, outcome, print_heading, print_row, sampling
from tests.benchmarks.interfaces.organisers import ANY_ADVICE, ANY_EXPORT
from tests.benchmarks.interfaces.tour import Tour


async def void_oldest(tour):
    await tour.slash(tour.admin, "mod void", match=1, says="mod.voided")


async def rebuild(tour):
    await tour.slash(tour.admin, "admin announce")


async def backtest(tour):
    await tour.slash(tour.admin, "admin tune", says=ANY_ADVICE)


async def import_file(tour):
    admin = tour.away.member("admin")
    preview = await tour.slash(admin, "admin import", file=tour.history.file.read_bytes())
    await tour.click(admin, preview, "button.import_shown", says="import.done")


async def export(tour):
    await tour.slash(tour.admin, "admin export", says=ANY_EXPORT)


class Bystanders:
    def __init__(self, guild):
        self._guild = guild
        self._numbers = count()
        self._regular = guild.member("regular")

    async def probe(self):
        """This needs nothing but the event loop, so its time is an upper bound on any stall."""
        exchange = await self._guild.member("admin").complete("admin setup", "timezone", "tokyo")
        return (await outcome(exchange)).arrived - exchange.sent

    async def report(self):
        """Seconds to the acknowledgement, and to the receipt."""
        reporter = self._guild.member(f"bystander {next(self._numbers)}")
        exchange = await reporter.slash("report", opponent=self._regular, score="2-1")
        receipt = await outcome(exchange)
        return exchange.acknowledged - exchange.sent, receipt.arrived - exchange.sent

    async def chart(self):
        exchange = await self._regular.slash("rank")
        card = await outcome(exchange)
        assert card.files
        return exchange.acknowledged - exchange.sent, card.arrived - exchange.sent


async def measure(history):
    async with history.served() as (discord, _, _):
        tour = Tour(discord, history)
        others = Bystanders(tour.spare)
        await others.report()
        await others.chart()
        print_heading("Slowest during, in ms", "Loop stall", "Ack", "/report", "/rank")
        for work in (void_oldest, import_file, rebuild, backtest, export):
            async with (
                sampling(others.probe, 0.01) as stalls,
                sampling(others.report, 0.1) as reports,
                sampling(others.chart, 0.5) as charts,
            ):
                await work(tour)
            slowest = (
                max(stalls),
                max(acknowledged for acknowledged, _ in reports + charts),
                *(max(answered for _, answered in each) for each in (reports, charts)),
            )
            print_row(work.__name__.replace("_", " "), *map(ms, slowest))
