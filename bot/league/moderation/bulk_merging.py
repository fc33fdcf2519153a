"""Many merges in one go, all or nothing: claims, similar names, or a sheet of names."""

from dataclasses import dataclass

from bot.errors import UserError
from bot.league.moderation import claim_review, name_sheets
from bot.league.moderation.name_sheets import TieNames
from bot.league.moderation.regrouping import Regrouping
from bot.league.request import Request
from bot.league.standings.replay import Moved
from bot.store.players import bans, careers, players, ties
from bot.store.sqlite.db import Db, to_micros
from bot.store.sqlite.store import Store


@dataclass(frozen=True, slots=True)
class ApproveUncontested:
    """A request to approve every pending claim that has no warning.

    Claims made after `latest`, in microseconds, were not on the list that staff read.
    """

    latest: int


@dataclass(frozen=True, slots=True)
class JoinSimilar:
    """A request to merge players with similar names into the first of them."""

    player_ids: list[int]


@dataclass(frozen=True, slots=True)
class UndoSheet:
    """A request to undo the merges made from a spreadsheet of imported names and accounts."""

    sheet_id: int


Change = ApproveUncontested | JoinSimilar | TieNames | UndoSheet


@dataclass(frozen=True, slots=True)
class BulkMergeResult:
    """What a bulk merge did: how many names it merged, and how the ratings moved.

    `action` is worded at `audit.<action>` and `names.done.<action>`.
    """

    action: str
    names: int
    moved: Moved
    counted_once: int
    sheet_id: int | None


async def carry_out(
    store: Store, request: Request, change: Change, *, keep_duplicates: bool = False
) -> BulkMergeResult:
    """Merge or unmerge many players at staff's request, and return the count and rating changes."""
    async with store.write() as db:
        regrouping = Regrouping(db, request, keep_duplicates=keep_duplicates)
        server_id, sheet_id = request.server_id, None
        match change:
            case ApproveUncontested(latest):
                action, names = "claims_approve", await _approve(db, server_id, regrouping, latest)
            case JoinSimilar(ids):
                action, names = "similar_join", await _join(db, server_id, regrouping, ids)
            case TieNames(wanted):
                action, names = "names_tie", len(wanted)
                sheet_id = await name_sheets.apply(db, request, regrouping, wanted)
            case UndoSheet(undone):
                action, names = "names_undo", await _undo(db, server_id, regrouping, undone)
        moved = await regrouping.finish()
        await regrouping.log(action)
        return BulkMergeResult(action, names, moved, len(regrouping.duplicates), sheet_id)


async def _approve(db: Db, server_id: int, regrouping: Regrouping, latest: int) -> int:
    cases = [
        case
        for case in await claim_review.pending(db, server_id)
        if not case.warnings and to_micros(case.claim.asked_at) <= latest
    ]
    if not cases:
        raise UserError("claims.none_uncontested")
    for case in cases:
        await regrouping.join(case.name.id, case.member.id)
    return len(cases)


async def _join(db: Db, server_id: int, regrouping: Regrouping, ids: list[int]) -> int:
    found = [await players.by_id(db, server_id, player_id) for player_id in ids]
    if (
        [player.id for player in found if player] != ids
        or any(player and player.user_id for player in found[1:])
        or await careers.meetings(db, ids)
        or await bans.banned_players(db, server_id) & set(ids)
    ):
        raise UserError("similar.changed")
    for player_id in ids[1:]:
        await regrouping.join(player_id, ids[0])
    return len(ids)


async def _undo(db: Db, server_id: int, regrouping: Regrouping, sheet_id: int) -> int:
    if sheet_id not in {sheet.id for sheet in await ties.sheets(db, server_id)}:
        raise UserError("names.already_undone")
    tied = await ties.made_by(db, sheet_id=sheet_id)
    for player_id in tied:
        await regrouping.separate(player_id)
    await ties.drop_sheet(db, sheet_id)
    return len(tied)
