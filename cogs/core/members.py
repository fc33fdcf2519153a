"""Finding members by name. Without the members intent, Discord must be asked each time."""

import asyncio
from contextlib import suppress

import discord
from discord.app_commands import Cooldown

from bot.app.client import Bot
from bot.errors import UserError
from bot.text.names import name_key

# Half of what the gateway allows, which leaves room for commands and heartbeats.
_searches_while_typing = Cooldown(60, per=60)
_SECONDS_WHILE_TYPING = 1.5


async def named(bot: Bot, server_id: int, name: str) -> discord.Member | None:
    """The member who goes by exactly this name in a server."""
    key = name_key(name)
    found = await _starting_with(bot, server_id, name)
    shown = [member for member in found if name_key(member.display_name) == key]
    exact = shown or [member for member in found if name_key(member.name) == key]
    if len(exact) > 1:
        raise UserError("player.ambiguous", name=name)
    return exact[0] if exact else None


async def suggested(bot: Bot, server_id: int, typed: str) -> list[discord.Member]:
    """Members for an autocomplete list, or none if Discord cannot say in time."""
    if typed and not _searches_while_typing.update_rate_limit():
        with suppress(TimeoutError):
            async with asyncio.timeout(_SECONDS_WHILE_TYPING):
                return [m for m in await _starting_with(bot, server_id, typed) if not m.bot]
    return []


async def _starting_with(bot: Bot, server_id: int, prefix: str) -> list[discord.Member]:
    guild = bot.get_guild(server_id)
    if not guild or not prefix:
        return []
    return await guild.query_members(prefix, limit=100, cache=False)
