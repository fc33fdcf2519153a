"""Members who report without a pause, and what must become of their reports."""

import asyncio
import random
import re
from collections import Counter
from contextlib import asynccontextmanager, suppress

from tests.loopback.waiting import until

# For SQL's LIKE.
REPORTER_NAMES = "reporter %"


class Reports:
    def __init__(self, discord):
        self._discord = discord
        self._sent = []

    @property
    def receipts(self):
        """The match numbers that reporters were told, by request."""
        return {
            report.id: int(re.search(r"#(\d+)", reply.text)[1])
            for report in self._sent
            for reply in report.replies
        }

    @asynccontextmanager
    async def flowing(self, guilds):
        """One reporter for each of `guilds`. The block begins when all have had a receipt."""
        answered = [asyncio.Event() for _ in guilds]
        load = list(map(asyncio.create_task, map(self._keep_reporting, guilds, answered)))
        try:
            await until(lambda: all(each.is_set() for each in answered))
            yield
        finally:
            for reporter in load:
                reporter.cancel()
            for reporter in load:
                with suppress(asyncio.CancelledError):
                    await reporter

    async def redeliver(self):
        """The reports that the last kill cut off come again, whether or not they were stored."""
        cut_off = [report for report in self._sent if not report.acknowledged]
        for report in cut_off:
            await self._discord.interact(report.payload)
        await until(lambda: all(report.acknowledged for report in cut_off))

    async def assert_stored_once(self, db):
        """`db` is a snapshot with no receipt sent since. Returns how many reports it holds."""
        stored = await db.run(
            "SELECT request_id, number, name FROM matches JOIN players ON players.id = player1"
            " WHERE name LIKE ? AND counted",
            REPORTER_NAMES,
        )
        numbers = {request_id: number for request_id, number, _ in stored}
        assert self.receipts.items() - numbers.items() == set()
        assert numbers.keys() <= {report.id for report in self._sent}
        assert set(Counter(reporter for *_, reporter in stored).values()) == {1}
        return len(stored)

    async def _keep_reporting(self, guild, answered):
        while True:
            # A new reporter each time, so that no guard against floods or repeats steps in.
            reporter = guild.member(f"reporter {self._discord.new_id()}")
            opponent, score = guild.member(f"p{random.randrange(5)}"), f"9-{random.randrange(9)}"
            self._sent.append(
                report := await reporter.slash("report", opponent=opponent, score=score)
            )
            await report.reply()
            answered.set()
