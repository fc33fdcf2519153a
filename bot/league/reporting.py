"""A player reports a match, and it counts once."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal

from bot.errors import UserError
from bot.league import answering, audit, bans, ladders, people, receipts
from bot.league.people import Person
from bot.league.receipts import Receipt
from bot.league.replay import replay
from bot.models import AuditEntry, Ladder, Request, Server, State, StoredMatch, Task
from bot.store import Db, Store, jobs, matches
from bot.store import audit as audit_store
from bot.store.db import to_micros
from ratings.score import Result

SAME_MATCH_WITHIN = timedelta(minutes=30)
REPEAT_WITHIN = timedelta(minutes=1)
MAX_UNCONFIRMED = 20
MAX_PER_PAIR = 10
_DAY = timedelta(hours=24)
_TAKEN_BACK = (State.WITHDRAWN, State.LAPSED, State.VOID)

# Each player's own id, and the id that they count as.
Pair = tuple[tuple[int, int], tuple[int, int]]


@dataclass(frozen=True, slots=True)
class Report:
    """Reports with one `id` are one match, however often they arrive."""

    id: int
    opponent: Person
    result: Result
    is_rematch: bool = False


@dataclass(frozen=True, slots=True)
class Outcome:
    """Anything but `recorded` added no match, and the receipt is that of the earlier one."""

    kind: Literal["recorded", "redelivered", "confirmed", "known", "repeated"]
    receipt: Receipt


async def submit(
    store: Store, request: Request, server: Server, ladder: Ladder, report: Report
) -> Outcome:
    ladders.require_active(ladder)
    async with store.write(brief=True) as db:
        if earlier := await matches.by_request(db, server.id, report.id):
            return Outcome("redelivered", await receipts.make(db, ladder, earlier.number))
        pair = await enrol_pair(db, server.id, request.account, report.opponent)
        (_, reporter), (_, opponent) = pair
        await bans.refuse_banned(db, server.id, request.account, reporter, "ban.you")
        await bans.refuse_banned(db, server.id, report.opponent, opponent, "ban.opponent")
        today = await matches.between(db, ladder.id, reporter, opponent, request.now - _DAY)
        today = [match for match in today if match.state not in _TAKEN_BACK]
        if outcome := await _recognise(db, request, ladder, reporter, report, today):
            return outcome
        await _refuse_flood(db, request, reporter)
        state = State.PENDING if server.confirmation == "required" else State.OPEN
        new = new_match(pair, report.result, request.now)
        number = await matches.add(db, ladder, [new], state, request.now, request_id=report.id)
        await replay(db, ladder, request.now, request.now)
        receipt = await receipts.make(db, ladder, number)
        closes = answering.closes_at(receipt.match)
        await jobs.schedule(db, Task.CLOSE_REPORT, receipt.match.id, server.id, closes)
        if len(today) >= MAX_PER_PAIR:
            await _flag_pair(db, request, reporter, opponent)
        return Outcome("recorded", receipt)


async def enrol_pair(db: Db, server_id: int, one: Person, two: Person) -> Pair:
    pair = await people.enrol(db, server_id, one), await people.enrol(db, server_id, two)
    if pair[0][1] == pair[1][1]:
        raise UserError("report.same_player")
    return pair


def new_match(pair: Pair, result: Result, played_at: datetime) -> matches.NewMatch:
    micros = to_micros(played_at)
    return matches.NewMatch(micros, micros, *pair[0], *pair[1], *result)


async def _recognise(
    db: Db,
    request: Request,
    ladder: Ladder,
    reporter: int,
    report: Report,
    today: list[StoredMatch],
) -> Outcome | None:
    """Whether this result is one that either player has just reported."""
    if report.is_rematch:
        return None
    score = report.result[:2]

    def within(window: timedelta) -> list[StoredMatch]:
        return [match for match in today if request.now - match.played_at <= window]

    theirs = [
        match
        for match in within(SAME_MATCH_WITHIN)
        if match.player2 == reporter and (match.score2, match.score1) == score
    ]
    for match in theirs:
        if match.state.awaits_answer:
            await answering.move(db, match, State.CONFIRMED, request.now)
            return Outcome("confirmed", await receipts.make(db, ladder, match.number))
    if theirs:
        return Outcome("known", await receipts.make(db, ladder, theirs[-1].number))
    for match in reversed(within(REPEAT_WITHIN)):
        if match.player1 == reporter and (match.score1, match.score2) == score:
            return Outcome("repeated", await receipts.make(db, ladder, match.number))
    return None


async def _refuse_flood(db: Db, request: Request, reporter: int) -> None:
    waiting = await matches.count_unconfirmed(db, request.server_id, reporter, request.now - _DAY)
    if waiting >= MAX_UNCONFIRMED:
        raise UserError("report.too_many", limit=MAX_UNCONFIRMED)


async def _flag_pair(db: Db, request: Request, *pair: int) -> None:
    one, two = sorted(pair)
    if not await audit_store.latest_on_pair(db, ["busy_pair"], one, two, request.now - _DAY):
        entry = AuditEntry(
            request.now, "busy_pair", subject=str(MAX_PER_PAIR), player_id=one, other_id=two
        )
        await audit.tell(db, request.server_id, entry, request.channel_id)
