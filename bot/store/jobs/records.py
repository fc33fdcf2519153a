"""The kinds of scheduled task, and a stored job."""

import sqlite3
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import StrEnum
from typing import Any


class Task(StrEnum):
    """What the scheduler can be asked to do."""

    REBUILD = "rebuild"
    REBUILD_POOL = "rebuild_pool"
    BACKFILL = "backfill"
    FORECAST = "forecast"
    BACKUP = "backup"
    WEEKLY_POST = "weekly_post"
    SYNC_ROLES = "sync_roles"
    CLOSE_REPORT = "close_report"
    DROP_PREVIEW = "drop_preview"
    DROP_UPLOAD = "drop_upload"
    PAIR_QUEUE = "pair_queue"
    EDIT_RECEIPT = "edit_receipt"
    COPY_TO_LOG = "copy_to_log"
    POST_PAIRING = "post_pairing"
    POST_SEASON = "post_season"
    DROP_DRAFT = "drop_draft"
    TELL_VERDICT = "tell_verdict"
    SCRUB = "scrub"
    POST_EVENT = "post_event"
    EDIT_EVENT = "edit_event"
    SYNC_SCHEDULED_EVENT = "sync_scheduled_event"
    PAIR_ROUND = "pair_round"
    ADVANCE_EVENT = "advance_event"
    REFRESH_SITE = "refresh_site"
    SWEEP_SITES = "sweep_sites"
    POST_DISPUTE = "post_dispute"
    REMIND_OF_DISPUTE = "remind_of_dispute"
    REFRESH_BOARDS = "refresh_boards"
    WELCOME = "welcome"
    ASK_CONSENT = "ask_consent"

    @property
    def lane(self) -> str:
        """Name the task's lane. No lane ever waits for another."""
        return _LANES.get(self, "messages")

    @property
    def horizon(self) -> timedelta:
        """Give how far ahead this task is ever scheduled; a later job means the clock was wrong."""
        days = {Task.WEEKLY_POST: 15, Task.CLOSE_REPORT: 2, Task.REMIND_OF_DISPUTE: 3}.get(self, 1)
        return timedelta(days=days)


_LANES = {
    Task.REBUILD: "heavy",
    Task.REBUILD_POOL: "heavy",
    Task.BACKFILL: "heavy",
    Task.BACKUP: "heavy",
    Task.FORECAST: "forecasts",
    Task.WEEKLY_POST: "weekly",
    Task.SYNC_ROLES: "roles",
    Task.CLOSE_REPORT: "deadlines",
    Task.DROP_PREVIEW: "deadlines",
    Task.DROP_UPLOAD: "deadlines",
    Task.DROP_DRAFT: "deadlines",
    Task.PAIR_QUEUE: "deadlines",
    Task.ADVANCE_EVENT: "deadlines",
    Task.SCRUB: "scrub",
    Task.POST_EVENT: "events",
    Task.PAIR_ROUND: "events",
    Task.EDIT_EVENT: "events",
    Task.REFRESH_BOARDS: "boards",
    Task.EDIT_RECEIPT: "receipts",
    # One lane, so that a site is never written and removed at once.
    Task.REFRESH_SITE: "sites",
    Task.SWEEP_SITES: "sites",
}


@dataclass(frozen=True, slots=True)
class Job:
    """One scheduled run of a task. `subject` is the id of what it concerns, such as a ladder."""

    task: Task
    subject: int
    server_id: int
    due_at: datetime
    attempts: int
    version: int
    payload: dict[str, Any]


sqlite3.register_converter("TASK", lambda raw: Task(raw.decode()))
