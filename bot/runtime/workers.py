"""Processes for heavy work, so that the bot's own stays small and never stalls."""

import asyncio
from collections.abc import Awaitable, Callable
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from bot.charts import png
from bot.processes.executor import ProcessExecutor
from bot.processes.limits import DEFAULT_LIMITS, Limits
from bot.requester import requester
from bot.runtime.pool import WorkerPool
from bot.store.sqlite import undo_log
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import LOOK_AGAIN_SECONDS, as_stored

P = ParamSpec("P")
T = TypeVar("T")

# When the cores are all busy, replies and their pictures go first.
_NICENESS = 12


class Workers:
    """The bot's three worker pools: for computations, for pictures, and for sites and forecasts.

    They are separate so that a long job of one kind does not delay the others.
    """

    def __init__(
        self,
        database: Path,
        new_executor: Callable[[], Executor] = ProcessExecutor,
        limits: Limits = DEFAULT_LIMITS,
    ) -> None:
        self._database = database
        behind_replies = replace(limits, niceness=_NICENESS)
        self._compute = WorkerPool(new_executor, behind_replies, extras=2)
        self._sites = WorkerPool(new_executor, behind_replies, extras=1)
        self._draw = WorkerPool(
            new_executor, replace(limits, seconds=limits.draw_seconds), extras=0
        )

    async def read(
        self, work: Callable[Concatenate[Db, P], Awaitable[T]], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Return what `work` computes from a database snapshot, in a worker so as not to stall."""
        return await self._on_snapshot(self._compute, partial(_with_db_first, work, args, kwargs))

    async def build(
        self, work: Callable[Concatenate[Db, P], Awaitable[T]], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Return what `work` makes of a database snapshot, in the site and forecast worker."""
        return await self._on_snapshot(self._sites, partial(_with_db_first, work, args, kwargs))

    def dismiss_builder(self) -> None:
        """Let the worker for sites and forecasts end once idle. The next build starts another."""
        self._sites.dismiss()

    async def draw(self, chart: Callable[P, str], *args: P.args, **kwargs: P.kwargs) -> bytes:
        """Run a function of bot.charts in the drawing worker, and give its picture as a PNG."""
        return await self.quickly(png.draw, partial(chart, *args, **kwargs))

    async def quickly(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a small pure function in the drawing worker, where no rebuild can hold it up."""
        return await self._draw.run(partial(function, *args, **kwargs))

    def close(self) -> None:
        """Kill the workers without waiting for them."""
        # Workers only read the database, and a site is refreshed at each start, so there
        # is nothing to let them finish.
        for pool in (self._compute, self._sites, self._draw):
            pool.kill()

    async def _on_snapshot(self, pool: WorkerPool, work: Callable[[Db], Awaitable[T]]) -> T:
        job = partial(_run_on_snapshot, self._database, requester.get().server_id, work)
        while True:
            try:
                return await pool.run(job)
            except _Unfinished:
                # Here and not in the worker, which other servers need meanwhile.
                await asyncio.sleep(LOOK_AGAIN_SECONDS)


class _Unfinished(Exception):
    """The server's rows are halfway through a long transaction."""


def _with_db_first(
    work: Callable[..., Awaitable[T]], args: tuple[object, ...], kwargs: dict[str, object], db: Db
) -> Awaitable[T]:
    return work(db, *args, **kwargs)


def _run_on_snapshot(database: Path, server_id: int, work: Callable[[Db], Awaitable[T]]) -> T:
    async def run() -> T:
        async with as_stored(database) as db:
            if await undo_log.hides(db, server_id):
                raise _Unfinished
            return await work(db)

    return asyncio.run(run())
