"""Staff put the record right. Every change is replayed and audited."""

from dataclasses import dataclass
from datetime import datetime
from typing import Any

from bot.errors import UserError
from bot.league import answering, audit, ladders, people, receipts, reporting
from bot.league.bans import account_of
from bot.league.people import Person
from bot.league.receipts import Receipt
from bot.league.replay import replay, replay_each
from bot.league.reporting import Report
from bot.models import Ladder, Moved, Request, State, StoredMatch
from bot.store import Db, Store, bans, matches, queue
from bot.store import ladders as ladder_store
from ratings.score import Result, check_result, parse_format, parse_result


@dataclass(frozen=True, slots=True)
class Correction:
    receipt: Receipt
    moved: Moved


@dataclass(frozen=True, slots=True)
class Edit:
    """What staff typed. Whatever is None stays as it is."""

    score: str | None
    match_format: str | None
    played_at: datetime | None


async def enter(
    store: Store,
    request: Request,
    ladder: Ladder,
    player: Person,
    report: Report,
    played_at: datetime,
    reason: str | None,
) -> Correction:
    ladders.require_active(ladder)
    _refuse_future(played_at, request.now)
    async with store.write() as db:
        if earlier := await matches.by_request(db, ladder.server_id, report.id):
            raise UserError("report.already_recorded", number=earlier.number)
        pair = await reporting.enrol_pair(db, ladder.server_id, player, report.opponent)
        new = [reporting.new_match(pair, report.result, played_at)]
        number = await matches.add(
            db, ladder, new, State.CONFIRMED, request.now, request_id=report.id
        )
        moved = await replay(db, ladder, played_at, request.now)
        return await _conclude(db, request, "report", None, number, moved, reason)


async def edit(
    store: Store, request: Request, number: int, typed: Edit, reason: str | None
) -> Correction:
    async with store.write() as db:
        match = await receipts.find(db, request.server_id, number)
        result, played_at = _edited_result(match, typed), typed.played_at or match.played_at
        if (result, played_at) == (match.result, match.played_at):
            raise UserError("match.unchanged", number=number)
        if typed.played_at:
            _refuse_future(played_at, request.now)
        await matches.amend(db, match.id, result, played_at)
        await receipts.mark_outdated(db, match, request.now)
        ladder = await ladder_store.get(db, match.ladder_id)
        moved = await replay(db, ladder, min(played_at, match.played_at), request.now)
        return await _conclude(db, request, "edit", match, number, moved, reason)


async def void(store: Store, request: Request, number: int, reason: str | None) -> Correction:
    async with store.write() as db:
        match = await receipts.find(db, request.server_id, number)
        if match.state == State.VOID:
            raise UserError("answer.already.void", number=number)
        moved = await answering.move(db, match, State.VOID, request.now)
        return await _conclude(db, request, "void", match, number, moved, reason)


async def restore(store: Store, request: Request, number: int, reason: str | None) -> Correction:
    async with store.write() as db:
        match = await receipts.find(db, request.server_id, number)
        if match.player1 == match.player2:
            raise UserError("match.against_self", number=number)
        if match.counted:
            raise UserError("match.already_counts", number=number)
        moved = await answering.move(db, match, State.CONFIRMED, request.now)
        return await _conclude(db, request, "restore", match, number, moved, reason)


async def ban(
    store: Store, request: Request, person: Person, void_unconfirmed: bool, reason: str | None
) -> tuple[int, Moved]:
    """Returns how many reports were voided, and what that moved."""
    if not (user_id := account_of(person)):
        raise UserError("ban.no_account")
    async with store.write() as db:
        _, player_id = await people.enrol(db, request.server_id, person)
        banned = await bans.holds(db, request.server_id, user_id, player_id)
        voided = (
            await matches.unconfirmed(db, request.server_id, player_id) if void_unconfirmed else []
        )
        if banned and not voided:
            raise UserError("ban.already")
        if not banned:
            await bans.add(db, request.server_id, user_id, player_id)
            await queue.leave(db, player_id)
            await audit.record(db, request, "ban", player_id=player_id, reason=reason)
        return len(voided), await _void_all(db, request, voided, reason)


async def unban(store: Store, request: Request, person: Person, reason: str | None) -> None:
    async with store.write() as db:
        _, player_id = await people.enrol(db, request.server_id, person)
        if not await bans.holds(db, request.server_id, account_of(person), player_id):
            raise UserError("ban.not_banned")
        await bans.lift(db, request.server_id, account_of(person), player_id)
        await audit.record(db, request, "unban", player_id=player_id, reason=reason)


async def _void_all(
    db: Db, request: Request, oldest_first: list[StoredMatch], reason: str | None
) -> Moved:
    earliest: dict[int, datetime] = {}
    for match in oldest_first:
        await matches.set_state(db, match.id, State.VOID)
        await receipts.mark_outdated(db, match, request.now)
        await _conclude(db, request, "void", match, match.number, Moved(), reason)
        earliest.setdefault(match.ladder_id, match.played_at)
    return await replay_each(db, earliest, request.now)


def _edited_result(match: StoredMatch, typed: Edit) -> Result:
    if typed.score:
        return parse_result(typed.score, typed.match_format, first_to=match.first_to)
    first_to = parse_format(typed.match_format) if typed.match_format else match.first_to
    return check_result(match.score1, match.score2, first_to)


def _refuse_future(played_at: datetime, now: datetime) -> None:
    if played_at > now:
        raise UserError("match.in_future")


async def _conclude(
    db: Db,
    request: Request,
    action: str,
    old: StoredMatch | None,
    number: int,
    moved: Moved,
    reason: str | None,
) -> Correction:
    new = await receipts.find(db, request.server_id, number)
    before, after = _facts(old) if old else {}, _facts(new)
    details = audit.about(new)
    await audit.record(db, request, action, before=before, after=after, reason=reason, **details)
    ladder = await ladder_store.get(db, new.ladder_id)
    return Correction(await receipts.make(db, ladder, number), moved)


def _facts(match: StoredMatch) -> dict[str, Any]:
    return {
        "score": f"{match.score1}-{match.score2}",
        "format": f"ft{match.first_to}",
        "date": match.played_at.isoformat(),
        "state": match.state,
    }
