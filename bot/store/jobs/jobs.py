"""The queue of scheduled jobs. Each is stored in one transaction with the change behind it."""

from datetime import datetime

from bot.requester import NO_SERVER as NO_SERVER
from bot.store.jobs.records import Job, Task
from bot.store.sqlite.db import Db, columns

_NOT_DEPARTED = "(SELECT left_at FROM servers WHERE id = server_id) IS NULL"


async def schedule(
    db: Db, task: Task, subject: int, server_id: int, due: datetime, **payload: object
) -> None:
    """Have `task` run for `subject` by `due` at the latest."""
    await db.run(
        """
        INSERT INTO jobs (task, subject, server_id, lane, due_at, payload) VALUES (?, ?, ?, ?, ?, ?)
        ON CONFLICT DO UPDATE SET due_at = min(due_at, excluded.due_at), version = version + 1,
            payload = json_patch(payload, excluded.payload)
        """,
        task,
        subject,
        server_id,
        task.lane,
        due,
        payload,
    )
    db.scheduled[task.lane] = min(due, db.scheduled.get(task.lane, due))


def wake_all(db: Db, now: datetime) -> None:
    """Have the scheduler check every lane for due jobs once this transaction commits."""
    db.scheduled.update({task.lane: now for task in Task})


async def first(db: Db, lane: str, skipping: set[int]) -> Job | None:
    """Find the job that a scheduler lane runs next, `skipping` some servers and departed ones."""
    return await db.one(
        Job,
        f"""
        SELECT {columns(Job)} FROM jobs WHERE lane = ?
            AND server_id NOT IN (SELECT value FROM json_each(?)) AND {_NOT_DEPARTED}
        ORDER BY due_at LIMIT 1
        """,
        lane,
        skipping,
    )


async def stuck(db: Db, due_before: datetime, attempts: int) -> list[Job]:
    """List the jobs that were due before a moment, or have been begun at least so many times."""
    return await db.all(
        Job,
        f"""
        SELECT {columns(Job)} FROM jobs WHERE (due_at < ? OR attempts >= ?) AND {_NOT_DEPARTED}
        ORDER BY due_at
        """,
        due_before,
        attempts,
    )


async def lease(db: Db, job: Job, until: datetime) -> int | None:
    """Claim a job that is about to run, by putting it off until `until` in case it fails.

    Return its version, or None if it has gone.
    """
    version: int | None = await db.value(
        "UPDATE jobs SET due_at = ?, attempts = attempts + 1 WHERE task = ? AND subject = ?"
        " RETURNING version",
        until,
        job.task,
        job.subject,
    )
    return version


async def finish(db: Db, job: Job, version: int, again: datetime | None) -> None:
    """Remove a job that has run, and schedule it for `again` if that is given.

    A job that was scheduled anew while it ran stays, since it may have missed the change.
    """
    key = (job.task, job.subject)
    await db.run("DELETE FROM jobs WHERE task = ? AND subject = ? AND version = ?", *key, version)
    await db.run("UPDATE jobs SET attempts = 0 WHERE task = ? AND subject = ?", *key)
    if again:
        await schedule(db, *key, job.server_id, again, **job.payload)


async def count_after(db: Db, task: Task, moment: datetime) -> int:
    """Count a task's jobs due after `moment`, to detect those that a wrong clock set."""
    sql = "SELECT count(*) FROM jobs WHERE lane = ? AND due_at > ? AND task = ?"
    total: int = await db.value(sql, task.lane, moment, task)
    return total


async def bring_forward(db: Db, task: Task, after: datetime, due: datetime) -> None:
    """Move every job of a task that is due after `after` to `due`."""
    sql = "UPDATE jobs SET due_at = ? WHERE lane = ? AND due_at > ? AND task = ?"
    await db.run(sql, due, task.lane, after, task)


async def put_off(db: Db, task: Task, until: datetime) -> None:
    """Keep every job of a task from running before `until`, except one that is being retried."""
    sql = "UPDATE jobs SET due_at = max(due_at, ?) WHERE task = ? AND attempts = 0"
    await db.run(sql, until, task)


async def is_due_by(db: Db, task: Task, subject: int, moment: datetime) -> bool:
    """Tell whether a task is to run for `subject` by `moment`."""
    sql = "SELECT count(*) FROM jobs WHERE task = ? AND subject = ? AND due_at <= ?"
    return bool(await db.value(sql, task, subject, moment))
