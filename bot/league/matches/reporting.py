"""A player reports a match, and it counts once."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import chain
from typing import Literal

from bot.errors import UserError
from bot.league import audit
from bot.league.ladders import ladders
from bot.league.matches import confirmation, pairings, receipts
from bot.league.matches.receipts import Receipt
from bot.league.players import eligibility, people
from bot.league.players.people import Person
from bot.league.request import Request
from bot.league.standings.replay import replay
from bot.store.jobs import jobs
from bot.store.jobs.records import Task
from bot.store.ladders.records import Ladder, Server
from bot.store.matches import matches
from bot.store.matches import pairings as pairing_store
from bot.store.matches.records import State, StoredMatch
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store
from bot.store.staff import audit as audit_store
from bot.store.staff.records import AuditEntry
from ratings.score import Result

SAME_MATCH_WITHIN = timedelta(minutes=30)
REPEAT_WITHIN = timedelta(minutes=1)
MAX_UNCONFIRMED = 20
MAX_PER_PAIR = 10
_DAY = timedelta(hours=24)

Kind = Literal["recorded", "redelivered", "confirmed", "known", "repeated", "held", "conflict"]


@dataclass(frozen=True, slots=True)
class Report:
    """Reports with one `id` are one match, however often they arrive."""

    id: int
    opponent: Person
    result: Result
    is_rematch: bool = False
    pairing_id: int | None = None


@dataclass(frozen=True, slots=True)
class Outcome:
    """Anything but `recorded` added no match, and the receipt is that of the earlier one."""

    kind: Kind
    receipt: Receipt


async def submit(
    store: Store, request: Request, server: Server, ladder: Ladder, report: Report
) -> Outcome:
    """Record and rate a report, unless it is another account of a match already in the log."""
    ladders.require_active(ladder)
    async with store.write() as db:
        if earlier := await matches.by_request(db, server.id, report.id):
            return Outcome("redelivered", await receipts.make(db, ladder, earlier.number))
        one, two = await people.enrol_pair(db, server.id, request.account, report.opponent)
        reporter, opponent = one.root, two.root
        await eligibility.refuse_banned(db, server.id, request.account, reporter, "ban.you")
        await eligibility.refuse_banned(db, server.id, report.opponent, opponent, "ban.opponent")
        today = await matches.between(db, ladder.id, reporter, opponent, request.now - _DAY)
        today = [match for match in today if not match.state.taken_back]
        pairing = None
        if report.pairing_id:
            pairing = await pairing_store.find(db, server.id, report.pairing_id)
        if not report.is_rematch:
            earlier = await pairings.result_of(db, pairing)
            earlier = earlier or _lookalike(server, request.now, reporter, report.result, today)
            earlier = earlier or await _pairings_result(db, request.now, today)
            if earlier:
                return await _answer_with(db, request, ladder, reporter, report.result, earlier)
        await _refuse_flood(db, request, reporter)
        unusual = max(report.result.score1, report.result.score2) > receipts.USUAL_SCORE
        state = State.PENDING if unusual or server.confirmation == "required" else State.OPEN
        new = matches.NewMatch.of(one.id, two.id, report.result, request.now)
        number = await matches.add(db, ladder, [new], state, request.now, request_id=report.id)
        await replay(db, ladder, request.now, request.now)
        receipt = await receipts.make(db, ladder, number)
        await pairings.fill(db, receipt.match, pairing, request.now)
        closes = confirmation.closes_at(receipt.match)
        await jobs.schedule(db, Task.CLOSE_REPORT, receipt.match.id, server.id, closes)
        if len(today) >= MAX_PER_PAIR:
            await _flag_pair(db, request, reporter, opponent)
        return Outcome("recorded", receipt)


async def _pairings_result(db: Db, now: datetime, today: list[StoredMatch]) -> StoredMatch | None:
    """Find the pair's last match if it has just settled a pairing, which takes only one result."""
    for last in today[-1:]:
        if now - last.played_at <= SAME_MATCH_WITHIN and await pairing_store.of_match(db, last.id):
            return last
    return None


def _lookalike(
    server: Server, now: datetime, reporter: int, result: Result, today: list[StoredMatch]
) -> StoredMatch | None:
    """Find the match that a report may be a second account of, by the likeliest reading."""
    score = result.score1, result.score2
    same = [match for match in today if match.score_of(reporter) == score]
    recent = [match for match in today if now - match.played_at <= SAME_MATCH_WITHIN]
    theirs = [match for match in recent if match.player2 == reporter]
    entered_for_them = (match for match in same if not match.is_players_own_report)
    readings = chain(
        (match for match in theirs if match in same and match.state.awaits_answer),
        (match for match in reversed(theirs) if match in same),
        (match for match in reversed(same) if now - match.played_at <= REPEAT_WITHIN),
        # Both say that they won, or both that they lost, by one score.
        (match for match in reversed(theirs) if (match.score1, match.score2) == score),
        (m for m in entered_for_them if server.day_of(m.played_at) == server.day_of(now)),
    )
    return next(readings, None)


async def _answer_with(
    db: Db, request: Request, ladder: Ladder, reporter: int, result: Result, earlier: StoredMatch
) -> Outcome:
    """Take a report as its player's word on an earlier match, and add none."""
    kind: Kind
    if earlier.score_of(reporter) != (result.score1, result.score2):
        kind = "conflict"
    elif earlier.player2 == reporter and _can_confirm(earlier, request.now):
        await confirmation.move(db, earlier, State.CONFIRMED, request.now)
        kind = "confirmed"
    elif not earlier.is_players_own_report:
        kind = "held"
    else:
        kind = "repeated" if earlier.player1 == reporter else "known"
    receipt = await receipts.make(db, ladder, earlier.number)
    await confirmation.tell_of_late_change(db, request, earlier, receipt)
    return Outcome(kind, receipt)


def _can_confirm(match: StoredMatch, now: datetime) -> bool:
    return match.state.awaits_answer and now < confirmation.closes_at(match)


async def _refuse_flood(db: Db, request: Request, reporter: int) -> None:
    waiting = await matches.count_unconfirmed(db, request.server_id, reporter, request.now - _DAY)
    if waiting >= MAX_UNCONFIRMED:
        raise UserError("report.too_many", limit=MAX_UNCONFIRMED)


async def _flag_pair(db: Db, request: Request, *pair: int) -> None:
    one, two = sorted(pair)
    if await audit_store.note_busy_pair(db, one, two, request.now, quiet_since=request.now - _DAY):
        entry = AuditEntry(
            request.now, "busy_pair", subject=str(MAX_PER_PAIR), player_id=one, other_id=two
        )
        await audit.tell(db, request.server_id, entry, request.channel_id)
