"""/admin ladder: a ladder for each rule set."""

import discord
from discord import app_commands

from bot.league.ladders import ladders
from cogs.core.call import Call
from cogs.core.declare import about_group, open_to
from cogs.core.options import LadderOption, Name
from cogs.core.responder import Interaction
from cogs.render import text

# Where a ladder can be the default. Threads and forum posts follow the channel that holds them.
Home = discord.TextChannel | discord.ForumChannel | discord.VoiceChannel


group = app_commands.Group(name="ladder", description=about_group("admin_ladder"))


@group.command()
@open_to("admin")
async def add(interaction: Interaction, name: Name, channel: Home | None = None) -> None:
    call = Call.of(interaction)
    added = await ladders.add(call.store, call.request, name, channel.id if channel else None)
    if channel:
        await call.say("ladder.added_to", name=text.plain(added.name), channel=channel.mention)
    else:
        await call.say("ladder.added", name=text.plain(added.name))


@group.command()
@open_to("admin")
async def rename(interaction: Interaction, ladder: LadderOption, name: Name) -> None:
    call = Call.of(interaction)
    new = await ladders.rename(call.store, call.request, ladder, name)
    await call.say("ladder.renamed", old=text.ladder_name(ladder, call.words), new=text.plain(new))


@group.command()
@open_to("admin")
async def archive(interaction: Interaction, ladder: LadderOption, reopen: bool = False) -> None:
    call = Call.of(interaction)
    await ladders.set_archived(call.store, call.request, ladder, not reopen)
    await call.say(
        "ladder.reopened" if reopen else "ladder.archived",
        name=text.ladder_name(ladder, call.words),
    )


@group.command()
@open_to("admin")
async def channel(interaction: Interaction, ladder: LadderOption, channel: Home) -> None:
    call = Call.of(interaction)
    await ladders.make_default(call.store, call.request, ladder, channel.id)
    await call.say(
        "ladder.default_set", name=text.ladder_name(ladder, call.words), channel=channel.mention
    )
