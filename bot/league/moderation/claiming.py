"""A member asks for an imported name, and staff decide. To approve is to merge."""

from datetime import datetime, timedelta
from typing import NamedTuple

from bot.errors import UserError
from bot.league import audit
from bot.league.players import eligibility, people
from bot.league.request import Request
from bot.store.jobs import jobs
from bot.store.jobs.records import Task
from bot.store.players import careers, claims, kept_names, players
from bot.store.players.claims import Claim
from bot.store.players.records import Player
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store
from bot.text.names import name_key

_ASK_AGAIN_AFTER = timedelta(days=1)


class ClaimVerdict(NamedTuple):
    """A decided claim, its name, the claimant's account, and the matches that are now theirs."""

    claim: Claim
    name: Player
    account: int
    matches: int


async def ask(store: Store, request: Request, player: Player, keep_name: bool) -> None:
    """Record a member's claim that an imported player is them, and alert staff."""
    if player.user_id or not player.name:
        raise UserError("claim.taken")
    async with store.write() as db:
        claimant = (await people.enrol(db, request.server_id, request.account)).root
        await eligibility.refuse_banned(db, request.server_id, request.account, claimant, "ban.you")
        earlier = await claims.find(db, player.id, claimant)
        if earlier and request.now - earlier.asked_at < _ASK_AGAIN_AFTER:
            raise UserError("claim.already_asked")
        await claims.add(db, player.id, claimant, request.now, request.channel_id, keep_name)
        await audit.record(db, request, "claim", alert=True, player_id=player.id, other_id=claimant)


async def reject(store: Store, request: Request, player_id: int, claimant: int) -> None:
    """Turn down a pending claim."""
    async with store.write() as db:
        await pending(db, request.server_id, player_id, claimant)
        await claims.settle(db, player_id, claimant, "rejected")
        await jobs.schedule(db, Task.TELL_VERDICT, claimant, request.server_id, request.now)
        await audit.record(db, request, "claim_reject", player_id=player_id, other_id=claimant)


async def pending(db: Db, server_id: int, player_id: int, claimant: int) -> tuple[Player, Player]:
    """Find the claimed player and the claimant of a claim that is still undecided."""
    player = await players.by_id(db, server_id, player_id)
    member = await players.by_id(db, server_id, claimant)
    claim = await claims.find(db, player_id, claimant)
    if not (player and member and claim and claim.state == "pending"):
        raise UserError("claim.already_answered")
    return player, member


async def settle_overtaken(db: Db, server_id: int, now: datetime) -> None:
    """Close the claims to names that now have an owner: approve the owner's, reject the rest."""
    for claim, won in await claims.overtaken(db, server_id):
        name, claimant = claim.player_id, claim.claimant_id
        await claims.settle(db, name, claimant, "approved" if won else "rejected")
        if won and claim.keep_name:
            await kept_names.keep(db, (await careers.roots(db, [claimant]))[claimant], name)
        await jobs.schedule(db, Task.TELL_VERDICT, claimant, server_id, now)


async def untold(store: Store, claimant: int) -> list[ClaimVerdict]:
    """List the decided claims that a member has not been told of. Empty once they are erased."""
    db, verdicts = store.reader, []
    for claim in await claims.made_by(db, {claimant}):
        if claim.channel_id and claim.state != "pending":
            people_named = await players.by_ids(db, (claim.player_id, claimant))
            if account := people_named[claimant].user_id:
                career = await careers.of_player(
                    db, (await careers.roots(db, [claimant]))[claimant]
                )
                name = people_named[claim.player_id]
                verdicts.append(ClaimVerdict(claim, name, account, career.matches))
    return verdicts


async def mark_told(store: Store, claim: Claim) -> None:
    """Note that a claimant has heard the verdict."""
    async with store.write() as db:
        await claims.mark_told(db, claim)


async def choose_name(
    store: Store, request: Request, typed: str, keep_name: bool | None
) -> tuple[Player, int]:
    """Set whether a member is shown under an imported name of theirs or their Discord name.

    The choice may be left as it is. Returns their player, and the count of their matches.
    """
    async with store.write() as db:
        member = (await people.enrol(db, request.server_id, request.account)).root
        held = await players.by_ids(db, (n for _, n in await careers.imported_names(db, [member])))
        if not held:
            raise UserError("claim.taken")
        if keep_name:
            await eligibility.refuse_banned(
                db, request.server_id, request.account, member, "ban.you"
            )
            key, picked = name_key(people.unlabelled(typed)), people.picked_id(typed)
            meant = (
                it.id for it in held.values() if it.id == picked or name_key(it.name or "") == key
            )
            await kept_names.keep(db, member, next(meant, min(held)))
        elif keep_name is not None:
            await kept_names.give_up(db, member)
        player = (await players.by_ids(db, [member]))[member]
        return player, (await careers.of_player(db, member)).matches
