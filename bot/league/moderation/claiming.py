"""A member asks for an imported name, and staff decide. To approve is to merge."""

from datetime import timedelta

from bot.errors import UserError
from bot.league import audit
from bot.league.players import eligibility, people
from bot.league.request import Request
from bot.store.players import claims, players
from bot.store.players.records import Player
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store

_ASK_AGAIN_AFTER = timedelta(days=1)


async def ask(store: Store, request: Request, player: Player) -> None:
    """Open a claim to `player`, and alert staff."""
    if player.user_id or not player.name:
        raise UserError("claim.taken")
    async with store.write() as db:
        claimant = (await people.enrol(db, request.server_id, request.account)).root
        await eligibility.refuse_banned(db, request.server_id, request.account, claimant, "ban.you")
        earlier = await claims.find(db, player.id, claimant)
        if earlier and request.now - earlier.asked_at < _ASK_AGAIN_AFTER:
            raise UserError("claim.already_asked")
        await claims.add(db, player.id, claimant, request.now)
        await audit.record(db, request, "claim", alert=True, player_id=player.id, other_id=claimant)


async def reject(store: Store, request: Request, player_id: int, claimant: int) -> None:
    """Turn down a pending claim."""
    async with store.write() as db:
        await pending(db, request.server_id, player_id, claimant)
        await claims.settle(db, player_id, claimant, "rejected")
        await audit.record(db, request, "claim_reject", player_id=player_id, other_id=claimant)


async def pending(db: Db, server_id: int, player_id: int, claimant: int) -> tuple[Player, Player]:
    """Find the name and the member of a claim that still awaits its verdict."""
    player = await players.by_id(db, server_id, player_id)
    member = await players.by_id(db, server_id, claimant)
    claim = await claims.find(db, player_id, claimant)
    if not (player and member and claim and claim.state == "pending"):
        raise UserError("claim.already_answered")
    return player, member
