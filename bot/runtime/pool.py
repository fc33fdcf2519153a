"""The workers for one kind of job: a regular one, and extras for when it is held up."""

from collections.abc import Callable
from concurrent.futures import Executor
from dataclasses import replace
from functools import partial
from typing import TypeVar

from bot.processes.limits import Limits
from bot.runtime.turns import Slot, Turns
from bot.runtime.worker import Worker

T = TypeVar("T")

# A user is always waiting for an extra worker, so it is only a little behind the bot.
_EXTRA_NICENESS = 4


class WorkerPool:
    """Runs jobs in turn on one worker, and starts extra workers while that one is held up.

    There are at most `extras` of them at once, and each lasts for one job.
    """

    def __init__(self, new_executor: Callable[[], Executor], limits: Limits, extras: int) -> None:
        extra_limits = replace(limits, niceness=_EXTRA_NICENESS)
        self._new_extra = partial(Worker, new_executor, extra_limits)
        self._turns = Turns(extras)
        self._regular = Worker(new_executor, limits)
        self._extras: set[Worker] = set()
        self._dismissed = False

    async def run(self, job: Callable[[], T]) -> T:
        """Run `job` in its turn. Raises UserError if it is over a limit or its process dies."""
        try:
            async with self._turns.take() as slot:
                if slot is Slot.EXTRA:
                    return await self._run_in_extra(job)
                return await self._regular.run(job)
        finally:
            if self._dismissed:
                self.dismiss()

    def dismiss(self) -> None:
        """End the regular process as soon as it has no jobs. The next job starts another."""
        self._dismissed = self._turns.taken
        if not self._turns.taken:
            self._regular.kill()

    def kill(self) -> None:
        """End every process now, without waiting."""
        for worker in (self._regular, *self._extras):
            worker.kill()

    async def _run_in_extra(self, job: Callable[[], T]) -> T:
        worker = self._new_extra()
        self._extras.add(worker)
        try:
            return await worker.run(job)
        finally:
            self._extras.remove(worker)
            worker.kill()
