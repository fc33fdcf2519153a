"""One worker: a process that is started when needed, and runs one job at a time."""

import asyncio
import logging
import os
import sys
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor
from contextlib import suppress
from functools import partial
from typing import TypeVar

from bot.errors import UserError
from bot.processes.executor import ProcessExecutor
from bot.processes.limits import Limits
from bot.processes.monitor import ProcessMonitor
from bot.requester import requester

log = logging.getLogger(__name__)

T = TypeVar("T")


class _Ended(Exception):
    """A job's process is gone, for the reason in `why`."""

    def __init__(self, why: UserError) -> None:
        self.why = why


class Worker:
    """Runs jobs in a child process, which it starts when needed and replaces if it dies.

    Limits hold only in a process: an executor of threads, as in tests, has none.
    """

    def __init__(self, new_executor: Callable[[], Executor], limits: Limits) -> None:
        self._new_executor = new_executor
        self._limits = limits
        self._executor: Executor | None = None
        self._monitor: ProcessMonitor | None = None

    def kill(self) -> None:
        """End the process now, without waiting for it."""
        if self._monitor:
            self._monitor.kill()
        if self._executor:
            self._executor.shutdown(wait=False, cancel_futures=True)
        self._executor = self._monitor = None

    async def run(self, job: Callable[[], T]) -> T:
        """Run `job`. Raises UserError if it is over a limit or its process dies."""
        try:
            if not await self._answers():
                await self._start()
            return await self._call(job)
        except _Ended as ended:
            self.kill()
            log.warning(
                "A job of server %d was ended: %s", requester.get().server_id, ended.why.key
            )
            raise ended.why from None
        except asyncio.CancelledError:
            # Left to run, it would use up the next job's time.
            self.kill()
            raise
        finally:
            if self._monitor:
                self._monitor.end_job()

    async def _answers(self) -> bool:
        """Tell whether there is a live worker, so that no job is blamed for an earlier death."""
        if not self._monitor:
            return self._executor is not None
        with suppress(_Ended):
            return self._monitor.begin_job() and bool(await self._call(os.getpid))
        return False

    async def _start(self) -> None:
        self.kill()
        self._executor = self._new_executor()
        if isinstance(self._executor, ProcessExecutor):
            self._monitor = ProcessMonitor(await self._call(os.getpid), self._limits)
            self._monitor.begin_job()
            if sys.platform != "win32":
                await self._call(partial(os.nice, self._limits.niceness))

    async def _call(self, function: Callable[[], T]) -> T:
        assert self._executor, "the worker has been started"
        try:
            return await asyncio.wrap_future(self._executor.submit(function))
        except (BrokenExecutor, MemoryError):
            kill_reason = self._monitor.kill_reason if self._monitor else None
            raise _Ended(kill_reason or UserError("work.died")) from None
