"""/mod: what staff do."""

from discord import app_commands

from bot.app.client import Bot
from cogs.core.cog import GroupOwner
from cogs.core.declare import about_group
from cogs.mod import bans, claims, disputes, log, merges, restrictions, results


class Mod(GroupOwner):
    # It stays visible to all, because Discord cannot know the server's staff role.
    group = app_commands.Group(name="mod", description=about_group("mod"))
    features = (results, disputes, bans, restrictions, merges, claims, log)


async def setup(bot: Bot) -> None:
    await bot.add_cog(Mod(bot))
