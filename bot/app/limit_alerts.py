"""Telling staff, once, that a worker's limit ended background work for their server."""

from datetime import datetime

from bot.errors import UserError
from bot.league import audit
from bot.runtime.scheduler import Handler
from bot.store.jobs.records import Job, Task
from bot.store.ladders import links
from bot.store.sqlite.store import Store

# The entries in the staff's log. The publisher tells of sites itself.
ACTIONS = {
    Task.REBUILD: "ranking_stopped",
    Task.REBUILD_POOL: "linked_ranking_stopped",
    Task.BACKFILL: "past_rankings_stopped",
    Task.FORECAST: "forecast_stopped",
    Task.WEEKLY_POST: "weekly_post_stopped",
    Task.PAIR_ROUND: "event_post_stopped",
    Task.POST_EVENT: "event_post_stopped",
    Task.EDIT_EVENT: "event_post_stopped",
}


def with_alerts(store: Store, task: Task, handler: Handler) -> Handler:
    """Wrap a job's handler so that staff are told when a worker's time or memory limit stops it.

    They are told once, and again only after the job has succeeded in between.
    """
    if not (action := ACTIONS.get(task)):
        return handler

    async def handle(job: Job, now: datetime) -> datetime | None:
        try:
            again = await handler(job, now)
        except UserError as error:
            for server_id in await _owners(store, job) if error.ended_work else []:
                await audit.report_trouble(
                    store, server_id, job.subject, action, None, now, cause=error.note
                )
            raise
        for server_id in await _owners(store, job) if job.attempts else []:
            await audit.clear_trouble(store, server_id, job.subject, action)
        return again

    return handle


async def _owners(store: Store, job: Job) -> list[int]:
    if job.task is Task.REBUILD_POOL:
        return [link.server_id for link in await links.of_pool(store.reader, job.subject)]
    return [job.server_id]
