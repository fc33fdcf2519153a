"""A dispute as staff see it. Their verdict is a correction like any other."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.errors import UserError
from bot.league import audit
from bot.league.matches import receipts
from bot.league.matches.receipts import Posted, Receipt
from bot.league.players import eligibility
from bot.league.request import Request
from bot.store.jobs import jobs
from bot.store.jobs.records import Task
from bot.store.matches import disputes, editions, matches
from bot.store.matches.disputes import Dispute, DisputeCount
from bot.store.matches.records import State, StoredMatch
from bot.store.players import bans, players
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store
from ratings.score import Result

REMIND_AFTER = timedelta(days=3)
LATELY = timedelta(days=90)


@dataclass(frozen=True, slots=True)
class DisputeCase:
    """A disputed match with all that staff are shown to decide it.

    `earlier` counts the same player's other recent disputes. `alerts` are the messages to staff,
    keyed by whether each is the reminder.
    """

    receipt: Receipt
    dispute: Dispute
    earlier: DisputeCount
    alerts: dict[bool, Posted]
    first_reported: Result

    @property
    def is_open(self) -> bool:
        return self.receipt.match.state == State.DISPUTED

    @property
    def was_reminded(self) -> bool:
        return any(is_reminder for is_reminder in self.alerts)


async def begin(db: Db, request: Request, match: StoredMatch) -> None:
    """Log the opponent's dispute and have staff alerted, unless they have lost the right."""
    server_id, now = request.server_id, request.now
    if await bans.holds(db, server_id, request.account.id, match.player2, "dispute_bans"):
        raise UserError("dispute.not_allowed", number=match.number)
    entry_id = await audit.record_quietly(db, request, "dispute", **audit.about(match))
    await disputes.add(db, match.id, entry_id, request.channel_id)
    await jobs.schedule(db, Task.POST_DISPUTE, match.id, server_id, now)
    await jobs.schedule(db, Task.REMIND_OF_DISPUTE, match.id, server_id, now + REMIND_AFTER)


async def own(db: Db, request: Request, number: int) -> StoredMatch:
    """Fetch a match that the requester has disputed, and that staff have yet to decide."""
    match = await receipts.find(db, request.server_id, number)
    player = await players.by_account(db, request.server_id, request.account.id)
    if not player or player.id != match.player2:
        raise UserError("dispute.not_yours")
    await eligibility.refuse_banned(db, request.server_id, request.account, player.id, "ban.you")
    require_open(match)
    return match


def require_open(match: StoredMatch) -> None:
    """Refuse a match that is not waiting for staff."""
    if match.state != State.DISPUTED:
        raise UserError("dispute.decided", number=match.number)


async def give_reason(store: Store, request: Request, number: int, reason: str) -> None:
    """Add the requester's reason to their dispute, and to its alert."""
    async with store.write() as db:
        match = await own(db, request, number)
        await disputes.set_reason(db, match.id, " ".join(reason.split()))
        await jobs.schedule(db, Task.POST_DISPUTE, match.id, match.server_id, request.now)


async def case(store: Store, match_id: int, now: datetime) -> DisputeCase | None:
    """Gather what staff are shown of a match's dispute. None if the match has gone."""
    db = store.reader
    if not (dispute := await disputes.find(db, match_id)):
        return None
    receipt = await receipts.by_id(store, match_id)
    earlier = await disputes.tally(db, receipt.match.player2, now - LATELY, match_id)
    first = await editions.first_result(db, match_id) or receipt.match.result
    return DisputeCase(receipt, dispute, earlier, await disputes.alerts(db, match_id), first)


async def waiting(store: Store, server_id: int) -> list[StoredMatch]:
    """List the matches that wait for staff, oldest first."""
    return await matches.disputed(store.reader, server_id)


async def note_alerted(store: Store, match_id: int, is_reminder: bool, posted: Posted) -> None:
    """Remember a message about a dispute, so that it can show the verdict."""
    async with store.write() as db:
        await disputes.add_alert(db, match_id, is_reminder, posted)
