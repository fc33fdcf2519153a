"""Scheduled jobs that are not getting done."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.store.jobs import jobs
from bot.store.jobs.records import Job
from bot.store.sqlite.db import Db

_OVERDUE_AFTER = timedelta(minutes=15)
# An attempt is counted as it begins, and one failure is often only Discord's bad moment.
_FAILING_FROM_ATTEMPT = 3


@dataclass(frozen=True, slots=True)
class Backlog:
    """The scheduled jobs that are long overdue, and those that keep failing."""

    overdue: list[Job]
    failing: list[Job]


async def find(db: Db, now: datetime) -> Backlog:
    """List the jobs that are long overdue and those that keep failing, earliest first."""
    late = now - _OVERDUE_AFTER
    stuck = await jobs.stuck(db, late, _FAILING_FROM_ATTEMPT)
    return Backlog(
        overdue=[job for job in stuck if job.due_at < late],
        failing=[job for job in stuck if job.attempts >= _FAILING_FROM_ATTEMPT],
    )
