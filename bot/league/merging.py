"""Joining two players who are one person, reversibly; and members' claims to imported names."""

from dataclasses import dataclass
from datetime import timedelta

from bot.errors import UserError
from bot.league import audit, bans, people, reporting
from bot.league.people import Person
from bot.league.replay import replay_each
from bot.models import Moved, Player, Request
from bot.names import mentioned_id
from bot.store import Db, Store, matches, players, queue
from bot.store import audit as audit_store
from bot.store.db import DAWN

_CLAIM_ACTIONS = ["claim", "claim_reject", "merge"]
_ASK_AGAIN_AFTER = timedelta(days=1)


@dataclass(frozen=True, slots=True)
class Merge:
    absorbed: Player
    kept: Player
    moved: Moved


async def merge(
    store: Store, request: Request, player: Person, into: Person, reason: str | None
) -> Merge:
    async with store.write() as db:
        (_, one), (_, two) = await reporting.enrol_pair(db, request.server_id, player, into)
        return await _merge(db, request, one, two, reason)


async def unmerge(store: Store, request: Request, text: str, reason: str | None) -> Merge:
    """Take a merged player, named by `text`, and all merged into them, out again."""
    async with store.write() as db:
        player = await _merged_player(db, request.server_id, text)
        _, root_id = await people.enrol(db, request.server_id, player)
        parents = await players.family(db, root_id)
        for member in _descendants(parents, player.id):
            await players.update(db, member, {"counts_as": player.id})
        await players.update(db, player.id, {"merged_into": None, "counts_as": None})
        moved = await _reassign(db, request, root_id)
        await audit.record(
            db, request, "unmerge", player_id=player.id, other_id=root_id, reason=reason
        )
        return Merge(player, (await players.by_ids(db, [root_id]))[root_id], moved)


async def claim(store: Store, request: Request, player: Player) -> None:
    if player.user_id or not player.name:
        raise UserError("claim.taken")
    async with store.write() as db:
        _, claimant = await people.enrol(db, request.server_id, request.account)
        await bans.refuse_banned(db, request.server_id, request.account, claimant, "ban.you")
        since = request.now - _ASK_AGAIN_AFTER
        if await audit_store.latest_on_pair(db, ["claim"], player.id, claimant, since):
            raise UserError("claim.already_asked")
        await audit.record(db, request, "claim", alert=True, player_id=player.id, other_id=claimant)


async def approve_claim(store: Store, request: Request, player_id: int, claimant: int) -> Merge:
    async with store.write() as db:
        player, member = await _open_claim(db, request.server_id, player_id, claimant)
        if player.user_id or not player.name or not member.user_id:
            raise UserError("claim.taken")
        return await _merge(db, request, player.id, member.id, None)


async def reject_claim(store: Store, request: Request, player_id: int, claimant: int) -> None:
    async with store.write() as db:
        await _open_claim(db, request.server_id, player_id, claimant)
        await audit.record(db, request, "claim_reject", player_id=player_id, other_id=claimant)


async def _open_claim(
    db: Db, server_id: int, player_id: int, claimant: int
) -> tuple[Player, Player]:
    player = await players.by_id(db, server_id, player_id)
    member = await players.by_id(db, server_id, claimant)
    latest = await audit_store.latest_on_pair(db, _CLAIM_ACTIONS, player_id, claimant, DAWN)
    if not player or not member or latest != "claim":
        raise UserError("claim.already_answered")
    return player, member


async def _merge(db: Db, request: Request, one: int, two: int, reason: str | None) -> Merge:
    found = await players.by_ids(db, (one, two))
    absorbed, kept = found[one], found[two]
    if not (absorbed.name and kept.name):
        raise UserError("merge.erased")
    if absorbed.user_id and not kept.user_id:
        absorbed, kept = kept, absorbed
    for member in await players.family(db, absorbed.id):
        await players.update(db, member, {"counts_as": kept.id})
    await players.update(db, absorbed.id, {"merged_into": kept.id})
    await queue.leave(db, absorbed.id)
    moved = await _reassign(db, request, absorbed.id)
    await audit.record(db, request, "merge", player_id=absorbed.id, other_id=kept.id, reason=reason)
    return Merge(absorbed, kept, moved)


async def _reassign(db: Db, request: Request, former_id: int) -> Moved:
    return await replay_each(db, await matches.reassign(db, former_id), request.now)


async def _merged_player(db: Db, server_id: int, text: str) -> Player:
    found = await players.merged(db, server_id, people.picked_id(text) or mentioned_id(text), text)
    if len(found) != 1:
        raise UserError("player.ambiguous" if found else "merge.not_merged", name=text)
    return found[0]


def _descendants(parents: dict[int, int | None], ancestor: int) -> list[int]:
    found = [ancestor]
    for member in found:
        found += [child for child, parent in parents.items() if parent == member]
    return found[1:]
