"""Each member's own answer to whether the public site may name them."""

from typing import Literal

from bot.league.ladders import sites
from bot.league.request import Request
from bot.store.players import bans, players, visibility
from bot.store.players.records import Player
from bot.store.sqlite.store import Store
from bot.store.standings import publishing

# How the site shows a member. `overruled` is a yes that another merged account's answer outweighs.
Shown = Literal["named", "refused", "unanswered", "overruled"]


async def answer(store: Store, request: Request, agrees: bool) -> None:
    """Store whether a member agrees to be named on the public site. Even the banned may answer."""
    server_id, account = request.server_id, request.account
    async with store.write() as db:
        root_id = (await players.enrol(db, server_id, account)).root
        await visibility.set_answer(db, root_id, account.id, request.now if agrees else None)
        if agrees:
            await bans.lift(db, server_id, account.id, root_id, "refusals")
        await sites.refresh_soon(db, server_id, request.now)


async def how_shown(store: Store, request: Request) -> Shown:
    """Tell a member whether the public site names them and, if it does not, why."""
    db, account = store.reader, request.account
    if not (player := await players.by_account(db, request.server_id, account.id)):
        return "unanswered"
    is_private = await visibility.is_private(db, player.id)
    if not await visibility.has_agreed(db, request.server_id, account.id):
        return "refused" if is_private else "unanswered"
    root_agreed = await visibility.has_agreed(db, request.server_id, player.user_id)
    return "named" if root_agreed and not is_private else "overruled"


async def should_ask_now(store: Store, request: Request) -> bool:
    """Tell whether to ask a member now if the site may name them, and note that they were asked."""
    if not await visibility.is_to_be_asked(store.reader, request.server_id, request.account.id):
        return False
    async with store.write() as db:
        return await visibility.note_asked(db, request.server_id, request.account.id)


async def count(store: Store, server_id: int) -> tuple[int, int]:
    """Count the members who agreed to be named on the site, and all the stored members."""
    return await visibility.count_agreed(store.reader, server_id)


async def has_page(store: Store, server_id: int, player: Player) -> bool:
    """Tell whether the site names a player, under any name, and so gives them a page."""
    db = store.reader
    if player.id in await bans.banned_players(db, server_id):
        return False
    if await visibility.is_private(db, player.id):
        return False
    return player.id in await publishing.names(db, [server_id], player.id)
