"""One worker: a process that is started when needed, and runs one job at a time."""

import asyncio
import ctypes
import logging
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable
from concurrent.futures import BrokenExecutor, Executor, ProcessPoolExecutor
from contextlib import suppress
from typing import Any, TypeVar

from bot.asker import asker
from bot.errors import UserError
from bot.runtime.limits import Limits
from bot.runtime.turns import Turns
from bot.runtime.warden import Warden

log = logging.getLogger(__name__)

T = TypeVar("T")

_PR_SET_PDEATHSIG = 1


def spawn_process() -> Executor:
    """Make an executor of one fresh process, which ends when the bot does."""
    context = multiprocessing.get_context("spawn")
    return ProcessPoolExecutor(1, mp_context=context, initializer=_follow_parent)


class _Ended(Exception):
    """A job's process is gone, for the reason in `why`."""

    def __init__(self, why: UserError) -> None:
        self.why = why


class Worker:
    """Limits hold only in a process: an executor of threads, as in tests, has none."""

    def __init__(self, new_executor: Callable[[], Executor], limits: Limits) -> None:
        self._new_executor = new_executor
        self._limits = limits
        self._turns = Turns()
        self._executor: Executor | None = None
        self._warden: Warden | None = None
        self._verdict: asyncio.Future[UserError] | None = None
        self._dismissed = False

    async def run(self, job: Callable[[], T]) -> T:
        """Run `job` in its turn. Raises UserError if it is over a limit or its process dies."""
        try:
            async with self._turns.take():
                return await self._run_now(job)
        finally:
            if self._dismissed:
                self.dismiss()

    def dismiss(self) -> None:
        """End the process as soon as it has no jobs. The next job starts another."""
        self._dismissed = self._turns.taken
        if not self._turns.taken:
            self.kill()

    def kill(self) -> None:
        """End the process now, without waiting for it."""
        if self._warden:
            self._warden.kill()
        if self._executor:
            self._executor.shutdown(wait=False, cancel_futures=True)
        self._executor = self._warden = self._verdict = None

    async def _run_now(self, job: Callable[[], T]) -> T:
        try:
            if not await self._answers():
                await self._start()
            return await self._call(job)
        except _Ended as ended:
            self.kill()
            log.warning("A job of server %d was ended: %s", asker.get().server_id, ended.why.key)
            raise ended.why from None
        except asyncio.CancelledError:
            # Left to run, it would use up the next job's time.
            self.kill()
            raise
        finally:
            if self._warden:
                self._warden.end_job()

    async def _answers(self) -> bool:
        """Tell whether there is a live worker, so that no job is blamed for an earlier death."""
        if not self._warden:
            return self._executor is not None
        with suppress(_Ended):
            return self._warden.begin_job() and bool(await self._call(os.getpid))
        return False

    async def _start(self) -> None:
        self.kill()
        self._executor = self._new_executor()
        if isinstance(self._executor, ProcessPoolExecutor):
            self._warden = Warden(await self._call(os.getpid), self._limits)
            self._verdict = asyncio.wrap_future(self._warden.verdict)
            self._warden.begin_job()

    async def _call(self, function: Callable[[], T]) -> T:
        assert self._executor, "the worker has been started"
        try:
            outcome = asyncio.wrap_future(self._executor.submit(function))
            if self._warden and self._verdict:
                await _unless_ended(outcome, self._verdict, self._warden)
            return await outcome
        except (BrokenExecutor, MemoryError):
            raise _Ended(UserError("work.died")) from None


async def _unless_ended(
    outcome: asyncio.Future[Any], verdict: asyncio.Future[UserError], warden: Warden
) -> None:
    """Wait for both: an executor does not notice a process killed while sending its result."""
    try:
        await asyncio.wait((outcome, verdict), return_when=asyncio.FIRST_COMPLETED)
    finally:
        # Nobody may be left to hear how the abandoned job failed.
        outcome.add_done_callback(lambda done: done.cancelled() or done.exception())
    if warden.verdict.done():
        raise _Ended(warden.verdict.result())


def _follow_parent() -> None:
    """Leave signals to the bot, which finishes its replies first, and never outlive it."""
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, signal.SIG_IGN)
    if sys.platform == "linux":
        # The thread below cannot run while native code holds the interpreter's lock.
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))

    def watch() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    threading.Thread(target=watch, daemon=True).start()
