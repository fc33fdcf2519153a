"""Who changed what, when and why; and what staff need to be told."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from bot.league.paging import Page
from bot.models import OPERATOR, AuditEntry, Player, Request, StoredMatch, Task
from bot.store import Db, Store, audit, jobs, players

_PAGE_SIZE = 5


@dataclass(frozen=True, slots=True)
class Log:
    entries: list[AuditEntry]
    people: dict[int, Player]
    page: Page


async def record(
    db: Db, request: Request, action: str, *, alert: bool = False, **details: Any
) -> None:
    """`details` are fields of AuditEntry. An alert reaches staff even with no log channel."""
    actor_id = None
    if request.account != OPERATOR:
        actor_id, _ = await players.enrol(db, request.server_id, request.account)
    entry = AuditEntry(request.now, action, actor_id, **details)
    await tell(db, request.server_id, entry, request.channel_id if alert else None)


def about(match: StoredMatch) -> dict[str, Any]:
    return {"match_number": match.number, "player_id": match.player1, "other_id": match.player2}


async def tell(db: Db, server_id: int, entry: AuditEntry, fallback_channel: int | None) -> None:
    entry_id = await audit.add(db, server_id, entry)
    await jobs.schedule(
        db, Task.COPY_TO_LOG, entry_id, server_id, entry.at, channel=fallback_channel
    )


async def report_trouble(
    store: Store, server_id: int, subject: int, action: str, channel_id: int | None, now: datetime
) -> None:
    """Tell staff, once, of a fault with the channel or role whose id is `subject`."""
    async with store.write() as db:
        if await audit.note_trouble(db, server_id, subject, action):
            await tell(db, server_id, AuditEntry(now, action, subject=str(subject)), channel_id)


async def one(store: Store, entry_id: int) -> Log:
    entry = await audit.find(store.reader, entry_id)
    return await _log(store.reader, [entry] if entry else [], Page(0, 1))


async def read(store: Store, server_id: int, match_number: int | None, number: int) -> Log:
    db = store.reader
    page = Page.nearest(number, await audit.count(db, server_id, match_number), _PAGE_SIZE)
    entries = await audit.newest(db, server_id, match_number, page.size, page.offset)
    return await _log(db, entries, page)


async def _log(db: Db, entries: list[AuditEntry], page: Page) -> Log:
    named = (each for e in entries for each in (e.actor_id, e.player_id, e.other_id) if each)
    return Log(entries, await players.by_ids(db, named), page)
