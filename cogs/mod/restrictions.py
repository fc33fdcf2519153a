"""/mod hide, /mod unhide and /mod may_dispute."""

from discord import app_commands

from bot.league.moderation import restricting
from cogs.core.call import Call
from cogs.core.declare import open_to
from cogs.core.options import AccountOption, PersonOption, Reason
from cogs.core.responder import Interaction
from cogs.render import text


@app_commands.command()
@open_to("staff")
async def hide(
    interaction: Interaction, player: PersonOption, reason: Reason | None = None
) -> None:
    call = Call.of(interaction)
    await restricting.set_hidden(call.store, call.request, player, True, reason)
    await call.say("restriction.hidden", name=text.person_name(player, call.words))


@app_commands.command()
@open_to("staff")
async def unhide(
    interaction: Interaction, player: PersonOption, reason: Reason | None = None
) -> None:
    call = Call.of(interaction)
    await restricting.set_hidden(call.store, call.request, player, False, reason)
    await call.say("restriction.shown", name=text.person_name(player, call.words))


@app_commands.command()
@open_to("staff")
async def may_dispute(
    interaction: Interaction, player: AccountOption, allowed: bool, reason: Reason | None = None
) -> None:
    call = Call.of(interaction)
    await restricting.set_may_dispute(call.store, call.request, player, allowed, reason)
    done = "restriction.may_dispute" if allowed else "restriction.may_not_dispute"
    await call.say(done, name=text.person_name(player, call.words))
