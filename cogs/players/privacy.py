"""/privacy: a player takes a copy of their data, or has it removed."""

from contextlib import suppress

import discord
from discord import app_commands

from bot.app.client import Bot
from bot.league.moderation import privacy
from cogs.core import members
from cogs.core.call import Call
from cogs.core.cog import Cog
from cogs.core.declare import about_group, button, open_to
from cogs.core.responder import Interaction
from cogs.render import text
from cogs.render.reply import Button, Reply, cancel_button, custom_id

# Characters, which with the prompt's own stay within one message.
_ROOM_FOR_NAMES = 1000
_ROOM_FOR_ACCOUNTS = 300


class Privacy(Cog):
    group = app_commands.Group(name="privacy", description=about_group("privacy"))

    @group.command()
    @open_to("anyone")
    async def export(self, interaction: Interaction) -> None:
        call = Call.of(interaction)
        await call.begin_heavy_task()
        data = await self.bot.workers.read(privacy.export, call.guild.id, call.member.id)
        await call.send_files(call.words("privacy.exported"), {"my-data.json": data})

    @group.command()
    @open_to("anyone")
    async def delete(self, interaction: Interaction) -> None:
        call = Call.of(interaction)
        words, danger = call.words, discord.ButtonStyle.danger
        buttons = [
            Button(words("button.delete"), custom_id("erase", False), danger),
            Button(words("button.delete_everywhere"), custom_id("erase", True), danger),
            cancel_button(words),
        ]
        scope = await privacy.scope(self.store, call.guild.id, call.member.id)
        lines = [words("privacy.ask")]
        if scope.names:
            names = [f"- {text.plain(name)}" for name in scope.names]
            lines += [words("privacy.names"), text.within(names, _ROOM_FOR_NAMES, words)]
        if scope.spared:
            spared = [f"- {text.name(account, words)}" for account in scope.spared]
            lines += [words("privacy.spared"), text.within(spared, _ROOM_FOR_ACCOUNTS, words)]
        await call.send(Reply(text.lines(lines), buttons=buttons))

    @button("erase")
    async def erase(self, call: Call, everywhere: bool) -> None:
        """Erase the user's data, in this server or in all, and take back their rank roles."""
        await call.defer()
        held_roles = await privacy.erase(self.store, call.request, everywhere)
        await call.update(Reply(call.words("privacy.deleted")))
        for grant in held_roles:
            with suppress(discord.HTTPException, discord.RateLimited):
                await members.set_role(
                    self.bot, grant.server_id, grant.user_id, grant.role_id, held=False
                )


async def setup(bot: Bot) -> None:
    await bot.add_cog(Privacy(bot))
