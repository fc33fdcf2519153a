"""/mod: staff correct results."""

from discord import app_commands

from bot.errors import Doubt
from bot.league import drafts
from bot.league.events import viewing
from bot.league.matches import correcting, receipts
from bot.league.matches.correcting import Decide, Edit, Enter, Restore, Void
from bot.league.request import Request
from cogs.core import doubts, reporting
from cogs.core.call import Call
from cogs.core.declare import button, open_to
from cogs.core.options import LadderOption, MatchOption, MomentOption, PersonOption, Reason, Text
from cogs.core.responder import Interaction
from cogs.render import receipt as receipt_view
from cogs.render import text
from cogs.render.events import event_notices
from cogs.render.reply import Reply
from ratings.score import parse_result


@app_commands.command()
@open_to("staff", public=True)
async def report(
    interaction: Interaction,
    player: PersonOption,
    opponent: PersonOption,
    score: Text,
    format: Text | None = None,
    date: MomentOption | None = None,
    ladder: LadderOption | None = None,
    reason: Reason | None = None,
) -> None:
    call = Call.of(interaction)
    result = parse_result(score, format)
    ladder = ladder or await call.default_ladder()
    entry = Enter(call.interaction.id, ladder, player, opponent, result, date, reason)
    await correct(call, call.request, entry)


@app_commands.command()
@open_to("staff")
async def edit(
    interaction: Interaction,
    match: MatchOption,
    score: Text | None = None,
    format: Text | None = None,
    date: MomentOption | None = None,
    reason: Reason | None = None,
) -> None:
    call = Call.of(interaction)
    await correct(call, call.request, Edit(match, score, format, date, reason))


@app_commands.command()
@open_to("staff")
async def void(interaction: Interaction, match: MatchOption, reason: Reason | None = None) -> None:
    call = Call.of(interaction)
    await correct(call, call.request, Void(match, reason))


@app_commands.command()
@open_to("staff")
async def restore(
    interaction: Interaction, match: MatchOption, reason: Reason | None = None
) -> None:
    call = Call.of(interaction)
    await correct(call, call.request, Restore(match, reason))


@button("correct", "staff")
async def go_ahead(call: Call, draft_id: int, answer: str) -> None:
    """Carry out a drafted correction, once staff have read its warnings."""
    change = await drafts.load(call.store, call.guild.id, draft_id, correcting.Change)
    await correct(call, call.agreeing, change)


async def correct(call: Call, request: Request, change: correcting.Change) -> None:
    """Carry out a change and say what it did, or ask first if it has warnings."""
    words = call.words
    try:
        done = await correcting.carry_out(call.store, request, change)
    except Doubt as doubt:
        await doubts.ask(call, doubt, change, "correct")
        return
    moved = text.moved(done.moved, words)
    if not isinstance(change, Enter):
        headline = words(_what_was_done(change), number=change.number)
        card = receipt_view.show(done.receipt, words).embed
        await call.browse(Reply(text.lines([headline, moved]), card))
        await _ask_about_bracket(call, done.receipt)
    elif request.agreed:
        await call.update(Reply(moved))
        await reporting.post_receipt(call, done.receipt)
    else:
        await reporting.post_receipt(call, done.receipt)
        await call.send(Reply(moved), private=True)


def _what_was_done(change: correcting.Change) -> str:
    match change:
        case Edit() | Decide(score=str()):
            return "mod.edited"
        case Void() | Decide(stands=False):
            return "mod.voided"
    return "mod.restored"


async def _ask_about_bracket(call: Call, receipt: receipts.Receipt) -> None:
    """Staff are alerted in any case; whoever made the correction can decide on the spot."""
    if (tag := receipt.event) and tag.fixture and tag.awaits_staff:
        view = await viewing.view(call.store, call.guild.id, tag.event.id)
        if question := event_notices.question_about(view, tag.fixture.number, call.words):
            await call.send(question, private=True)
