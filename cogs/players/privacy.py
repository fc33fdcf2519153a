"""/privacy: a player takes a copy of their data, or has it removed."""

from contextlib import suppress

import discord

from bot.app.client import Bot
from bot.league.players import privacy
from cogs.core import attachments
from cogs.core.call import Call
from cogs.core.cog import Cog, button, slash
from cogs.render.reply import Button, Reply, cancel_button, custom_id


class Privacy(Cog):
    @slash("privacy export")
    async def export(self, call: Call) -> None:
        await call.defer()
        data = await self.bot.workers.read(privacy.export, call.guild.id, call.member.id)
        await attachments.send(call, call.words("privacy.exported"), {"my-data.json": data})

    @slash("privacy delete")
    async def delete(self, call: Call) -> None:
        words, danger = call.words, discord.ButtonStyle.danger
        buttons = [
            Button(words("button.delete"), custom_id("erase", False), danger),
            Button(words("button.delete_everywhere"), custom_id("erase", True), danger),
            cancel_button(words),
        ]
        await call.send(Reply(words("privacy.ask"), buttons=buttons))

    @button("erase")
    async def erase(self, call: Call, everywhere: bool) -> None:
        await call.defer()
        held_roles = await privacy.erase(self.store, call.request, everywhere)
        await call.update(Reply(call.words("privacy.deleted")))
        for grant in held_roles:
            with suppress(discord.HTTPException, discord.RateLimited):
                await self.bot.http.remove_role(grant.server_id, grant.user_id, grant.role_id)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Privacy(bot))
