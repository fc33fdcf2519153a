"""A player reports a match, and it counts once."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from itertools import chain
from typing import Literal

from bot.errors import UserError
from bot.league import audit
from bot.league.events import fixtures
from bot.league.events.fixtures import FixtureId, Opening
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
from bot.store.matches import matches, queue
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
    fixture: FixtureId | None = None


@dataclass(frozen=True, slots=True)
class Outcome:
    """Anything but `recorded` added no match, and the receipt is that of the earlier one."""

    kind: Kind
    receipt: Receipt
    # A fixture of the two players that the result did not fit.
    missed: Opening | None = None
    left_queue: bool = False


async def submit(
    store: Store, request: Request, server: Server, ladder: Ladder, report: Report
) -> Outcome:
    """Record a player's report, unless it is a second account of a match that is already in."""
    ladders.require_active(ladder)
    async with store.write() as db:
        if earlier := await matches.by_request(db, server.id, report.id):
            return Outcome("redelivered", await receipts.make(db, ladder, earlier.number))
        one, two = await people.enrol_pair(db, server.id, request.account, report.opponent)
        await eligibility.refuse_banned(db, server.id, request.account, one.root, "ban.you")
        await eligibility.refuse_banned(db, server.id, report.opponent, two.root, "ban.opponent")
        today = await matches.between(db, ladder.id, one.root, two.root, request.now - _DAY)
        today = [match for match in today if not match.state.taken_back]
        opening = await fixtures.find_opening(
            db, ladder.id, one.root, two.root, report.result, report.fixture
        )
        if earlier := await _earlier_account(db, request, server, one.root, report, today, opening):
            return await _answer_with(db, request, ladder, one.root, report.result, earlier)
        if not (opening and opening.fits):
            await _refuse_flood(db, request, one.root)
        new = matches.NewMatch.of(one.id, two.id, report.result, request.now)
        number = await _record(db, request, server, ladder, report, new, opening)
        if len(today) >= MAX_PER_PAIR:
            await _flag_pair(db, request, one.root, two.root)
        missed = opening if opening and not opening.fits else None
        receipt = await receipts.make(db, ladder, number)
        return Outcome("recorded", receipt, missed, await queue.leave(db, one.root))


async def _record(
    db: Db,
    request: Request,
    server: Server,
    ladder: Ladder,
    report: Report,
    new: matches.NewMatch,
    opening: Opening | None,
) -> int:
    unusual = max(new.score1, new.score2) > receipts.USUAL_SCORE
    state = State.PENDING if unusual or server.confirmation == "required" else State.OPEN
    number = await matches.add(db, ladder, [new], state, request.now, request_id=report.id)
    await replay(db, ladder, request.now, request.now)
    match = await receipts.find(db, server.id, number)
    await jobs.schedule(db, Task.CLOSE_REPORT, match.id, server.id, confirmation.closes_at(match))
    await pairings.fill(db, match, await _pairing_of(db, server, report), request.now)
    if opening and opening.fits:
        await fixtures.fill(db, opening, match, request.now)
    return number


async def _earlier_account(
    db: Db,
    request: Request,
    server: Server,
    reporter: int,
    report: Report,
    today: list[StoredMatch],
    opening: Opening | None,
) -> StoredMatch | None:
    """Find the match, if any, that this report may be about."""
    if report.is_rematch:
        return None
    if report.fixture:
        if match_id := await fixtures.match_given_to(db, server.id, report.fixture):
            return await matches.get(db, match_id)
        # The form said which fixture it is for, so the event's other matches are not in question.
        today = [match for match in today if match.event_id != report.fixture.event_id]
    if opening:
        today = [match for match in today if not opening.rules_out(match)]
    return (
        await pairings.result_of(db, await _pairing_of(db, server, report))
        or _lookalike(server, request.now, reporter, report.result, today)
        or await _pairings_result(db, request.now, today)
    )


async def _pairing_of(db: Db, server: Server, report: Report) -> pairings.Pairing | None:
    return await pairing_store.find(db, server.id, report.pairing_id) if report.pairing_id else None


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
    return Outcome(
        kind, receipt, left_queue=kind == "confirmed" and await queue.leave(db, reporter)
    )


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
