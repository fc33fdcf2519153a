"""Joining two players who are one person, reversibly."""

from dataclasses import dataclass

from bot.errors import UserError
from bot.league import audit
from bot.league.moderation import claiming
from bot.league.moderation.regrouping import Regrouping
from bot.league.players import people
from bot.league.players.people import Person
from bot.league.request import Request
from bot.league.standings.replay import Moved
from bot.store.players import players
from bot.store.players.records import Player
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store
from bot.text.names import mentioned_id


@dataclass(frozen=True, slots=True)
class Join:
    """A request to merge one player into another."""

    player: Person
    into: Person
    reason: str | None


@dataclass(frozen=True, slots=True)
class Separate:
    """A request to unmerge a player, together with everyone who was merged into them."""

    typed_name: str
    reason: str | None


@dataclass(frozen=True, slots=True)
class ApproveClaim:
    """A request to approve a claim, which merges the imported player into the claimant."""

    player_id: int
    claimant: int


Change = Join | Separate | ApproveClaim


@dataclass(frozen=True, slots=True)
class Merge:
    """The result of a merge or unmerge: its two players, and how the ratings moved.

    `counted_once` is the number of duplicate matches that it found and stopped counting.
    """

    absorbed: Player
    kept: Player
    moved: Moved
    counted_once: int = 0


async def carry_out(
    store: Store, request: Request, change: Change, *, keep_duplicates: bool = False
) -> Merge:
    """Merge two players, approve a claim or undo a merge.

    With `keep_duplicates`, matches that look like one match are taken to be different ones.
    """
    async with store.write() as db:
        match change:
            case Join(player, into, reason):
                one, two = await people.enrol_pair(db, request.server_id, player, into)
                return await _merge(db, request, one.root, two.root, reason, keep_duplicates)
            case ApproveClaim(player_id, claimant):
                name, member = await claiming.pending(db, request.server_id, player_id, claimant)
                if name.user_id or not name.name or not member.user_id:
                    raise UserError("claim.taken")
                return await _merge(db, request, name.id, member.id, None, keep_duplicates)
            case Separate(typed_name, reason):
                return await _unmerge(db, request, typed_name, reason)


async def _merge(
    db: Db, request: Request, one: int, two: int, reason: str | None, keep_duplicates: bool
) -> Merge:
    regrouping = Regrouping(db, request, keep_duplicates=keep_duplicates)
    absorbed, kept = await regrouping.join(one, two)
    moved, duplicates = await regrouping.finish(), len(regrouping.duplicates)
    after = {"duplicates": duplicates} if duplicates else {}
    await audit.record(
        db, request, "merge", player_id=absorbed.id, other_id=kept.id, after=after, reason=reason
    )
    return Merge(absorbed, kept, moved, duplicates)


async def _unmerge(db: Db, request: Request, text: str, reason: str | None) -> Merge:
    player = await _merged_player(db, request.server_id, text)
    regrouping = Regrouping(db, request)
    root_id = await regrouping.separate(player.id)
    moved = await regrouping.finish()
    await audit.record(db, request, "unmerge", player_id=player.id, other_id=root_id, reason=reason)
    return Merge(player, (await players.by_ids(db, [root_id]))[root_id], moved)


async def _merged_player(db: Db, server_id: int, text: str) -> Player:
    reference = people.picked_id(text) or mentioned_id(text)
    found = await players.merged(db, server_id, reference, text)
    if not found:
        namesakes = await players.merged(db, server_id, None, people.unlabelled(text))
        found = [player for player in namesakes if bool(player.user_id) == text.startswith("@")]
    if len(found) != 1:
        raise UserError("player.ambiguous" if found else "merge.not_merged", name=text)
    return found[0]
