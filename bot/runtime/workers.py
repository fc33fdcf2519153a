"""Processes for heavy work, so that the bot's own stays small and never stalls."""

import asyncio
import multiprocessing
import os
import signal
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Concatenate, ParamSpec, TypeVar

from bot.charts import png
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import snapshot

P = ParamSpec("P")
T = TypeVar("T")


def spawn_process() -> Executor:
    """Make an executor of one fresh process, which ends when the bot does."""
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(1, mp_context=context, initializer=_follow_parent)


class Workers:
    """One worker computes, one draws and one builds sites, so that none waits for another."""

    def __init__(self, database: Path, new_executor: Callable[[], Executor] = spawn_process):
        self._database = database
        self._new_executor = new_executor
        self._executors: dict[str, Executor] = {}

    async def read(
        self, work: Callable[Concatenate[Db, P], Awaitable[T]], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run `work` in the worker, on its own snapshot of the database."""
        return await self._submit("compute", _on_snapshot, self._database, work, args, kwargs)

    async def build(
        self, work: Callable[Concatenate[Db, P], Awaitable[T]], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run `work` as `read` does, but in the worker for sites, which may take a minute."""
        return await self._submit("sites", _on_snapshot, self._database, work, args, kwargs)

    def dismiss_builder(self) -> None:
        """Let the worker for sites end once it is idle. The next build starts another."""
        if executor := self._executors.pop("sites", None):
            executor.shutdown(wait=False)

    async def draw(self, chart: Callable[P, str], *args: P.args, **kwargs: P.kwargs) -> bytes:
        """Run a function of bot.charts in the drawing worker, and give its picture as a PNG."""
        return await self.quickly(_draw, partial(chart, *args, **kwargs))

    async def quickly(self, function: Callable[P, T], *args: P.args, **kwargs: P.kwargs) -> T:
        """Run a small pure function in the drawing worker, where no rebuild can hold it up."""
        return await self._submit("draw", partial(function, *args, **kwargs))

    def close(self) -> None:
        """Kill the workers without waiting for them."""
        # Workers only read the database, and a site is refreshed at each start, so there
        # is nothing to let them finish.
        for executor in self._executors.values():
            executor.shutdown(wait=False, cancel_futures=True)
        for process in multiprocessing.active_children():
            process.kill()

    async def _submit(self, worker: str, function: Callable[..., T], *args: object) -> T:
        if worker not in self._executors:
            self._executors[worker] = self._new_executor()
        executor = self._executors[worker]
        try:
            return await asyncio.wrap_future(executor.submit(function, *args))
        except BrokenExecutor:
            if self._executors.get(worker) is executor:
                del self._executors[worker]
            raise


def _on_snapshot(
    database: Path,
    work: Callable[..., Awaitable[T]],
    args: tuple[object, ...],
    kwargs: dict[str, object],
) -> T:
    async def run() -> T:
        async with snapshot(database) as db:
            return await work(db, *args, **kwargs)

    return asyncio.run(run())


def _draw(chart: Callable[[], str]) -> bytes:
    return png.render(chart())


def _follow_parent() -> None:
    """Leave signals to the bot, which finishes its replies first, and never outlive it."""
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
