"""Sharing among servers the requests that Challonge allows the whole bot each month."""

from datetime import UTC
from math import ceil

from bot.errors import UserError
from bot.league.request import Request
from bot.store.matches import challonge_requests
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store

REQUESTS_A_MONTH = 500
# A server may use a fifth of what the others have left, so there is always some for the next.
_PARTS = 5


async def require_room(db: Db, request: Request, wanted: int) -> None:
    """Refuse more requests than are left of a server's share this month."""
    month = _month(request)
    total = await challonge_requests.of_bot(db, month)
    if total >= REQUESTS_A_MONTH:
        raise UserError("fetching.quota_used", limit=REQUESTS_A_MONTH)
    own = await challonge_requests.of_server(db, request.server_id, month)
    share = ceil((REQUESTS_A_MONTH - (total - own)) / _PARTS)
    if own >= share:
        raise UserError("fetching.share_used", used=own, limit=REQUESTS_A_MONTH)
    if own + wanted > share:
        raise UserError("fetching.share_short", left=share - own, wanted=wanted)


async def spend(store: Store, request: Request) -> None:
    """Count a request that is about to be sent. One that fails counts too."""
    async with store.write() as db:
        await require_room(db, request, 1)
        await challonge_requests.add_one(db, request.server_id, _month(request))


def _month(request: Request) -> str:
    return f"{request.now.astimezone(UTC):%Y-%m}"
