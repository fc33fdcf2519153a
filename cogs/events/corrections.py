"""Taking results back out of an event, and staff's choice when later ones rest on them."""

from bot.errors import UserError
from bot.league.events import challenges, fixtures, viewing
from bot.league.events.fixtures import FixtureId
from bot.league.matches import event_matches, receipts
from bot.text.i18n import Words
from cogs.core.access import allows
from cogs.core.call import Call
from cogs.core.declare import button
from cogs.render import receipt as receipt_view
from cogs.render.events import event_notices
from cogs.render.reply import Reply


@button("not_event")
async def make_casual(call: Call, number: int) -> None:
    is_staff = allows("staff", call.interaction, call.server)
    receipt = await event_matches.make_casual(call.store, call.request, number, is_staff=is_staff)
    posted = await receipts.where_posted(call.store, receipt.match.id)
    await call.update(receipt_view.show(receipt, Words(posted.language) if posted else call.public))


@button("unforfeit", "staff")
async def undo_forfeit(call: Call, event_id: int, number: int) -> None:
    await fixtures.undo_forfeit(call.store, call.request, FixtureId(event_id, number))
    question = await _question(call, event_id, number)
    await call.update(question or Reply(call.words("event.forfeit_undone")))


@button("event_review", "staff")
async def review(call: Call, event_id: int, number: int | None = None) -> None:
    if not (question := await _question(call, event_id, number)):
        raise UserError("event.already_decided")
    await call.send(question, private=True)


@button("event_decide", "staff")
async def decide(
    call: Call, event_id: int, number: int, stamp: list[int | None], rewrite: bool
) -> None:
    fixture = FixtureId(event_id, number)
    if await challenges.decide(call.store, call.request, fixture, stamp, rewrite):
        await call.update(Reply(call.public("event.rewritten" if rewrite else "event.kept")))
    elif question := await _question(call, event_id, number):
        question.text = call.words("event.changed_since")
        await call.update(question)


async def _question(call: Call, event_id: int, number: int | None) -> Reply | None:
    view = await viewing.view(call.store, call.guild.id, event_id)
    return event_notices.question_about(view, number, call.words)
