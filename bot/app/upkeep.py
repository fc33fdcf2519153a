"""The scheduled jobs that need no Discord. Cogs handle the rest."""

from datetime import datetime, timedelta

from bot.app.publisher import Publisher
from bot.league import drafts
from bot.league.events import pairing, timetable
from bot.league.matches import confirmation, matchmaking
from bot.league.standings import forecasting, world
from bot.league.transfer import importing, uploading
from bot.runtime.scheduler import Handler
from bot.runtime.workers import Workers
from bot.store.jobs import jobs
from bot.store.jobs.records import Job, Task
from bot.store.sqlite import backups
from bot.store.sqlite.store import Store

_DAY = timedelta(days=1)
_SCRUB_AGAIN_AFTER = timedelta(seconds=5)


def handlers(store: Store, workers: Workers, publisher: Publisher) -> dict[Task, Handler]:
    """Map each task that needs no Discord to its handler."""

    async def back_up(job: Job, now: datetime) -> datetime:
        await backups.take_daily(store.path, now, store.backups_kept)
        return now + _DAY

    async def scrub(job: Job, now: datetime) -> datetime | None:
        return None if await store.clear_journal() else now + _SCRUB_AGAIN_AFTER

    return {
        Task.SCRUB: scrub,
        Task.DROP_DRAFT: lambda job, now: drafts.expire(store, job.subject),
        Task.REFRESH_SITE: publisher.refresh,
        Task.SWEEP_SITES: publisher.sweep,
        Task.BACKUP: back_up,
        Task.REBUILD: lambda job, now: world.rebuild(store, workers, job.subject, now),
        Task.REBUILD_POOL: lambda job, now: world.rebuild_pool(store, workers, job.subject, now),
        Task.BACKFILL: lambda job, now: world.backfill(store, workers, job.subject, now),
        Task.FORECAST: lambda job, now: forecasting.refresh(store, workers, job.subject),
        Task.CLOSE_REPORT: lambda job, now: confirmation.close(store, job.subject, now),
        Task.PAIR_QUEUE: lambda job, now: matchmaking.pair_up(store, job.subject, now),
        Task.ADVANCE_EVENT: lambda job, now: timetable.advance(
            store, job.server_id, job.subject, now
        ),
        Task.PAIR_ROUND: lambda job, now: pairing.pair_round(
            store, workers, job.server_id, job.subject, now
        ),
        Task.DROP_PREVIEW: lambda job, now: importing.expire(store, job.subject),
        Task.DROP_UPLOAD: lambda job, now: uploading.expire(store, job.subject),
    }


async def begin_backups(store: Store, now: datetime) -> None:
    """Schedule the daily backup, unless one is due sooner."""
    async with store.write() as db:
        await jobs.schedule(db, Task.BACKUP, 0, jobs.NO_SERVER, now + _DAY)
