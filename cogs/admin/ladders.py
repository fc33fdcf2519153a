"""/admin ladder: a ladder for each rule set."""

import discord

from bot.app.client import Bot
from bot.league.ladders import ladders
from cogs.core.call import Call
from cogs.core.cog import Cog, Name, Text, slash
from cogs.render import text

# Where a ladder can be the default. Threads and forum posts follow the channel that holds them.
Home = discord.TextChannel | discord.ForumChannel | discord.VoiceChannel


class Ladders(Cog):
    @slash("admin ladder add")
    async def add(self, call: Call, name: Name, channel: Home | None = None) -> None:
        added = await ladders.add(self.store, call.request, name, channel.id if channel else None)
        if channel:
            await call.say("ladder.added_to", name=text.plain(added.name), channel=channel.mention)
        else:
            await call.say("ladder.added", name=text.plain(added.name))

    @slash("admin ladder rename")
    async def rename(self, call: Call, ladder: Text, name: Name) -> None:
        chosen = await call.ladder(ladder)
        new = await ladders.rename(self.store, call.request, chosen, name)
        await call.say("ladder.renamed", old=text.plain(chosen.name), new=text.plain(new))

    @slash("admin ladder archive")
    async def archive(self, call: Call, ladder: Text, reopen: bool = False) -> None:
        chosen = await call.ladder(ladder)
        await ladders.set_archived(self.store, call.request, chosen, not reopen)
        await call.say(
            "ladder.reopened" if reopen else "ladder.archived", name=text.plain(chosen.name)
        )

    @slash("admin ladder channel")
    async def channel(self, call: Call, ladder: Text, channel: Home) -> None:
        chosen = await call.ladder(ladder)
        await ladders.make_default(self.store, call.request, chosen, channel.id)
        await call.say("ladder.default_set", name=text.plain(chosen.name), channel=channel.mention)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Ladders(bot))
