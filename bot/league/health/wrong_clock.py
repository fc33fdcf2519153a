"""Repairing the future dates that were stored while the machine's clock was ahead."""

from datetime import datetime, timedelta

from bot.errors import UserError
from bot.league.standings import weekly, world
from bot.store.jobs import jobs
from bot.store.jobs.records import Task
from bot.store.ladders import ladders
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store
from bot.store.standings import posts, world_tables

# More than any clock drifts.
SLACK = timedelta(hours=1)


async def recover(store: Store, now: datetime) -> None:
    """Bring what is dated in the future back to the present. The match log is never touched."""
    if not await faults(store.reader, now):
        return
    async with store.write() as db:
        for task in Task:
            due = now + task.horizon if task is Task.CLOSE_REPORT else now
            await jobs.bring_forward(db, task, now + task.horizon + SLACK, due)
        for owner in set(await world_tables.drop_after(db, now + SLACK)):
            if owner.ladder_id:
                await world.schedule(db, await ladders.get(db, owner.ladder_id), now)
            elif owner.pool_id:
                await world.reset_pool(db, owner.pool_id, now)
        for ladder_id in await posts.dated_after(db, now + SLACK):
            await posts.forget_dates(db, ladder_id)
            await weekly.reschedule(db, await ladders.get(db, ladder_id), now)
        jobs.wake_all(db, now)


async def faults(db: Db, now: datetime) -> list[UserError]:
    """Report the jobs, World tables and weekly posts that are dated too far ahead."""
    limit = now + SLACK
    late_jobs = sum([await jobs.count_after(db, task, limit + task.horizon) for task in Task])
    tables = await world_tables.count_after(db, limit)
    weeklies = len(await posts.dated_after(db, limit))
    if late_jobs or tables or weeklies:
        return [UserError("check.clock", jobs=late_jobs, tables=tables, posts=weeklies)]
    return []
