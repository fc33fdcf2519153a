"""A player, or staff, say that a match was not played for the event that it filled."""

from bot.errors import UserError
from bot.league import audit
from bot.league.events import choosing, fixtures
from bot.league.matches import confirmation, receipts
from bot.league.matches.receipts import Receipt
from bot.league.players import eligibility
from bot.league.request import Request
from bot.store.events import results
from bot.store.ladders import ladders
from bot.store.matches.records import StoredMatch
from bot.store.players import players
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store


async def make_casual(store: Store, request: Request, number: int, *, is_staff: bool) -> Receipt:
    """Reopen a match's fixture. The match keeps counting for the ratings."""
    async with store.write() as db:
        match = await receipts.find(db, request.server_id, number)
        if not is_staff:
            await _require_its_player(db, request, match)
        result = await results.of_match(db, match.id)
        if not (result and match.event_id) or result.retracted:
            raise UserError("event.already_casual", number=number)
        event = await choosing.by_id(db, request.server_id, match.event_id, "running", "finished")
        await fixtures.retract(db, request, event, result)
        await receipts.note_changed(db, match, request.now)
        await audit.record(db, request, "event_casual", subject=event.name, **audit.about(match))
        return await receipts.make(db, await ladders.get(db, match.ladder_id), number)


async def _require_its_player(db: Db, request: Request, match: StoredMatch) -> None:
    player = await players.by_account(db, request.server_id, request.account.id)
    if not player or player.id not in (match.player1, match.player2):
        raise UserError("event.not_your_match")
    await eligibility.refuse_banned(db, request.server_id, request.account, player.id, "ban.you")
    if request.now >= confirmation.closes_at(match):
        raise UserError("answer.too_late", number=match.number)
