"""Processes for heavy work, so that the bot's own stays small and never stalls."""

import asyncio
import gc
import multiprocessing
import os
import signal
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Concatenate, Literal, ParamSpec, TypeVar

from bot.store.sqlite.db import Db
from bot.store.sqlite.store import snapshot

P = ParamSpec("P")
T = TypeVar("T")


def spawn_process() -> Executor:
    """Make an executor of one fresh process, which ends when the bot does."""
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(1, mp_context=context, initializer=_follow_parent)


class Workers:
    """One worker computes and another draws, so that a chart never waits for a rebuild."""

    def __init__(self, database: Path, new_executor: Callable[[], Executor] = spawn_process):
        self._database = database
        self._new_executor = new_executor
        self._executors: dict[str, Executor] = {}

    async def read(
        self, work: Callable[Concatenate[Db, P], Awaitable[T]], *args: P.args, **kwargs: P.kwargs
    ) -> T:
        """Run `work` in the worker, on its own snapshot of the database."""
        return await self._submit("compute", _on_snapshot, self._database, work, args, kwargs)

    async def draw(self, chart: Literal["rating_chart", "range_chart"], *args: object) -> bytes:
        """Run a function of bot.charts, by name because importing it loads matplotlib."""
        return await self._submit("draw", _draw, chart, args)

    def close(self) -> None:
        """Kill the workers without waiting for them."""
        # Workers only read, so there is nothing to let them finish.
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


def _draw(chart: str, args: tuple[object, ...]) -> bytes:
    png: bytes = getattr(_charts(), chart)(*args)
    # A figure's pixels sit in reference cycles, and would pile up by tens of megabytes.
    gc.collect()
    return png


@cache
def _charts() -> ModuleType:
    charts = import_module("bot.charts.drawing")
    gc.freeze()  # so that each collection need not walk all of matplotlib
    return charts


def _follow_parent() -> None:
    """Leave signals to the bot, which finishes its replies first, and never outlive it."""
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, signal.SIG_IGN)

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
