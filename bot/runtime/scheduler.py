"""Running the jobs that the database says are due."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from contextlib import suppress
from datetime import datetime, timedelta

import discord
from discord.utils import utcnow

from bot.errors import UserError
from bot.requester import NOBODY, Requester, requester
from bot.store.jobs import jobs
from bot.store.jobs.records import Job, Task
from bot.store.sqlite.store import Store

log = logging.getLogger(__name__)

# Does a job as of the given moment, and returns when it is next due, if ever.
Handler = Callable[[Job, datetime], Awaitable[datetime | None]]

_FIRST_RETRY = timedelta(minutes=1)
_LAST_RETRY = timedelta(hours=1)
# A timer does not count the time that a machine spends suspended.
_LONGEST_SLEEP = timedelta(hours=6)
_CLOCK_DRIFT = timedelta(hours=1)
_LONG_TASKS = (Task.REBUILD, Task.FORECAST, Task.WEEKLY_POST)


class Later(Exception):
    """Raised by a handler whose server Discord cannot reach just now."""


class Never(Exception):
    """Raised by a handler whose job cannot be done, and is not worth trying again."""


_TRANSIENT = (Later, UserError, discord.DiscordServerError, discord.RateLimited, ConnectionError)


class Scheduler:
    """Runs each stored job when it is due, and retries those that fail.

    Jobs are divided into lanes, each of which runs one job at a time.
    """

    def __init__(
        self, store: Store, on_clock_set_back: Callable[[datetime], Awaitable[None]]
    ) -> None:
        self._on_clock_set_back = on_clock_set_back
        self._last_look: datetime | None = None
        self.handlers: dict[Task, Handler] = {}
        self._store = store
        self._lanes: list[asyncio.Task[None]] = []
        # When each sleeping lane will look again; a lane that is looking has no entry.
        self._asleep_until: dict[str, datetime] = {}
        self._alarms = {task.lane: asyncio.Event() for task in Task}
        # The servers that have had their turn this round, in the lanes whose jobs are long.
        self._served = {task.lane: set[int]() for task in _LONG_TASKS}
        store.on_scheduled = self._wake
        store.on_settled = self._wake_all

    def start(self) -> None:
        """Start a task for each lane, unless they have been started already."""
        if not self._lanes:
            self._lanes = [asyncio.create_task(self._serve(lane)) for lane in self._alarms]

    async def stop(self) -> None:
        """Cancel the lanes and wait for them. A job that is cut short will run again."""
        for lane in self._lanes:
            lane.cancel()
        await asyncio.gather(*self._lanes, return_exceptions=True)

    async def _serve(self, lane: str) -> None:
        while True:
            self._alarms[lane].clear()
            try:
                due = await self._run_next(lane)
            except Exception as error:
                _report(f"The {lane} lane", error)
                due = utcnow() + _FIRST_RETRY
            if due:
                self._asleep_until[lane] = due
                await self.sleep(self._alarms[lane], max((due - utcnow()).total_seconds(), 0.001))
                del self._asleep_until[lane]

    async def _run_next(self, lane: str) -> datetime | None:
        """Run a lane's next due job or, with none due, return the time at which to look again."""
        requester.set(NOBODY)
        await self._check_clock()
        # A job that had to wait for its server's long transaction would hold up the lane.
        job, now = await jobs.first(self._store.reader, lane, self._store.busy), utcnow()
        if not job or job.due_at > now:
            return min(job.due_at, now + _LONGEST_SLEEP) if job else now + _LONGEST_SLEEP
        job = await self._in_turn(job, now)
        requester.set(Requester(job.server_id, background=True))
        # The retry is booked first, so that a crash and a failure are one and the same case.
        retry = min(_FIRST_RETRY * 2 ** min(job.attempts, 10), _LAST_RETRY)
        async with self._store.write() as db:
            version = await jobs.lease(db, job, now + retry)
        if version is None:
            return None
        try:
            again = await self.handlers[job.task](job, utcnow())
        except Never:
            again = None
        except Exception as error:
            _report(f"Job {job.task} {job.subject} of server {job.server_id}", error)
            return None
        async with self._store.write() as db:
            await jobs.finish(db, job, version, again)
        return None

    async def _in_turn(self, first: Job, now: datetime) -> Job:
        """Pick a lane's next job: `first`, unless its server had a turn and another waits."""
        job, served = first, self._served.get(first.task.lane)
        if served is None:
            return job
        if job.server_id in served:
            other = await jobs.first(self._store.reader, job.task.lane, served | self._store.busy)
            if other and other.due_at <= now:
                job = other
            else:
                served.clear()
        served.add(job.server_id)
        return job

    async def _check_clock(self) -> None:
        """Recover if the clock was set back, before the bot started or at any time since."""
        before, now = self._last_look, utcnow()
        self._last_look = now
        if before is None or now < before - _CLOCK_DRIFT:
            try:
                await self._on_clock_set_back(now)
            except BaseException:
                self._last_look = None
                raise

    async def sleep(self, alarm: asyncio.Event, seconds: float) -> None:
        """Wait for `alarm`, or for `seconds` at most."""
        with suppress(TimeoutError):
            async with asyncio.timeout(seconds):
                await alarm.wait()

    def _wake(self, lane: str, due: datetime) -> None:
        if due <= self._asleep_until.get(lane, due):
            self._alarms[lane].set()

    def _wake_all(self) -> None:
        for alarm in self._alarms.values():
            alarm.set()


def _report(what: str, error: Exception) -> None:
    if isinstance(error, _TRANSIENT):
        log.warning("%s will be tried again: %r", what, error)
    else:
        log.error("%s failed and will be tried again", what, exc_info=error)
