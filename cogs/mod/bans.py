"""/mod ban and /mod unban."""

from discord import app_commands

from bot.errors import ConfirmationNeeded, UserError
from bot.league import drafts
from bot.league.moderation import banning
from bot.league.moderation.banning import VoidReports
from bot.text.i18n import Words
from cogs.core.call import Call
from cogs.core.declare import button, open_to
from cogs.core.options import AccountOption, MomentOption, Reason
from cogs.core.responder import Interaction
from cogs.flows import confirmations
from cogs.render import text
from cogs.render.reply import Reply


@app_commands.command()
@open_to("staff")
async def ban(
    interaction: Interaction,
    player: AccountOption,
    void_unconfirmed: bool = False,
    reason: Reason | None = None,
    since: MomentOption | None = None,
) -> None:
    call = Call.of(interaction)
    if since and not void_unconfirmed:
        raise UserError("ban.since_alone")
    words = call.words
    banned = await banning.ban(call.store, call.request, player, reason, voiding=void_unconfirmed)
    headline = words(
        "ban.already" if banned.already else "ban.done", name=text.person_name(player, call.words)
    )
    if not void_unconfirmed:
        await call.send(Reply(headline))
        return
    order = VoidReports(banned.player_id, since, reason)
    try:
        await banning.void_reports(call.store, call.request, order)
    except ConfirmationNeeded as needed:
        await confirmations.ask(call, needed, order, "void_reports", ("void_reports",), headline)
    else:
        await call.send(Reply(text.lines([headline, words("ban.none_to_void")])))


@button("void_reports", "staff")
async def void_reports(call: Call, draft_id: int, answer: str) -> None:
    """Void a banned player's unconfirmed reports, once staff have agreed."""
    order = await drafts.load(call.store, call.guild.id, draft_id, VoidReports)
    voided = await banning.void_reports(call.store, call.agreeing, order)
    await call.update(Reply(_summary(voided, call.words)))


@app_commands.command()
@open_to("staff")
async def unban(
    interaction: Interaction, player: AccountOption, reason: Reason | None = None
) -> None:
    call = Call.of(interaction)
    await banning.unban(call.store, call.request, player, reason)
    await call.say("ban.lifted", name=text.person_name(player, call.words))


def _summary(voided: banning.Voided, words: Words) -> str:
    return text.lines([words("ban.voided", count=voided.reports), text.moved(voided.moved, words)])
