"""Join and Leave, /event add and /event drop."""

from discord import app_commands

from bot.league.events import choosing, entries
from bot.league.events.entries import Guest
from cogs.core.call import Call
from cogs.core.declare import button, open_to
from cogs.core.options import EntrantOption, EventOption, PersonOption
from cogs.core.responder import Interaction
from cogs.flows import consent
from cogs.render import text


@button("event_join")
async def join(call: Call, event_id: int) -> None:
    event = await entries.join(call.store, call.request, event_id)
    await call.say("event.joined", name=text.plain(event.name))
    await consent.ask_once(call)


@button("event_leave")
async def leave(call: Call, event_id: int) -> None:
    event = await entries.leave(call.store, call.request, event_id)
    await call.say("event.left", name=text.plain(event.name))


@app_commands.command()
@open_to("staff")
async def add(
    interaction: Interaction, player: EntrantOption, event: EventOption | None = None
) -> None:
    call = Call.of(interaction)
    if not event:
        stored = None if isinstance(player, Guest) else await call.player(player)
        player_id = stored.id if stored else None
        event = await choosing.to_add_to(call.store, call.guild.id, player_id, call.now)
    await entries.add(call.store, call.request, event.id, player)
    key = "event.guest_added" if isinstance(player, Guest) else "event.added"
    await call.say(key, player=text.plain(player.name), name=text.plain(event.name))


@app_commands.command()
@open_to("staff")
async def drop(
    interaction: Interaction, player: PersonOption, event: EventOption | None = None
) -> None:
    call = Call.of(interaction)
    stored = await call.player(player)
    event = event or await choosing.the_only(
        call.store, call.guild.id, choosing.OPEN, stored.id if stored else None
    )
    await entries.drop(call.store, call.request, event.id, stored)
    key = "event.removed" if event.stage == "signup" else "event.dropped"
    await call.say(key, player=text.person_name(player, call.words), name=text.plain(event.name))
