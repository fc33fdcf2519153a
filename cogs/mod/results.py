"""/mod: staff correct results."""

from discord import app_commands

from bot.errors import Doubt
from bot.league import drafts
from bot.league.events import viewing
from bot.league.matches import correcting, receipts
from bot.league.matches.correcting import Edit, Enter, Restore, Void
from bot.league.request import Request
from cogs.core import doubts, reporting
from cogs.core.call import Call
from cogs.core.declare import button, open_to
from cogs.core.options import LadderOption, MatchOption, MomentOption, PersonOption, Reason, Text
from cogs.core.responder import Interaction
from cogs.render import receipt as receipt_view
from cogs.render import text
from cogs.render.events import event_notices
from cogs.render.reply import Reply, embed, page_label, pager
from ratings.score import parse_result

_DONE = {Edit: "mod.edited", Void: "mod.voided", Restore: "mod.restored"}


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
    await _correct(call, call.request, entry)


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
    await _correct(call, call.request, Edit(match, score, format, date, reason))


@app_commands.command()
@open_to("staff")
async def void(interaction: Interaction, match: MatchOption, reason: Reason | None = None) -> None:
    call = Call.of(interaction)
    await _correct(call, call.request, Void(match, reason))


@app_commands.command()
@open_to("staff")
async def restore(
    interaction: Interaction, match: MatchOption, reason: Reason | None = None
) -> None:
    call = Call.of(interaction)
    await _correct(call, call.request, Restore(match, reason))


@button("correct", "staff")
async def go_ahead(call: Call, draft_id: int, answer: str) -> None:
    """Carry out a drafted correction, once staff have read its warnings."""
    change = await drafts.load(call.store, call.guild.id, draft_id, correcting.Change)
    await _correct(call, call.agreeing, change)


async def _correct(call: Call, request: Request, change: correcting.Change) -> None:
    words = call.words
    try:
        done = await correcting.carry_out(call.store, request, change)
    except Doubt as doubt:
        await doubts.ask(call, doubt, change, "correct")
        return
    moved = text.moved(done.moved, words)
    if not isinstance(change, Enter):
        headline = words(_DONE[type(change)], number=change.number)
        card = receipt_view.show(done.receipt, words).embed
        await call.browse(Reply(text.lines([headline, moved]), card))
        await _ask_about_bracket(call, done.receipt)
    elif request.agreed:
        await call.update(Reply(moved))
        await reporting.post_receipt(call, done.receipt)
    else:
        await reporting.post_receipt(call, done.receipt)
        await call.send(Reply(moved), private=True)


@app_commands.command()
@open_to("staff")
async def disputes(interaction: Interaction) -> None:
    call = Call.of(interaction)
    await turn_disputes(call, 0)


@button("disputes", "staff")
async def turn_disputes(call: Call, page: int) -> None:
    """Show a page of the disputed matches."""
    words, listing = call.words, await receipts.disputed(call.store, call.guild.id, page)
    names = {player.id: text.name(player, words) for player in listing.people.values()}
    rows = text.lines(
        f"`#{m.number}` {names[m.player1]} **{text.score(m.result)}** {names[m.player2]}"
        for m in listing.matches
    )
    if not rows:
        await call.browse(Reply(words("mod.no_disputes")))
        return
    footer = text.lines([page_label(listing.page, words), words("mod.settle_disputes")])
    card = embed(words("mod.disputes"), rows, footer=footer)
    await call.browse(Reply(embed=card, buttons=pager(listing.page, words, "disputes")))


async def _ask_about_bracket(call: Call, receipt: receipts.Receipt) -> None:
    """Staff are alerted in any case; whoever made the correction can decide on the spot."""
    if (tag := receipt.event) and tag.fixture and tag.awaits_staff:
        view = await viewing.view(call.store, call.guild.id, tag.event.id)
        if question := event_notices.question_about(view, tag.fixture.number, call.words):
            await call.send(question, private=True)
