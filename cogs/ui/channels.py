"""Speaking in a server when nobody has asked."""

import logging

import discord

from bot.client import Bot
from bot.i18n import Words, language_of
from bot.league import servers
from bot.models import Server
from bot.scheduler import Later
from cogs.ui.reply import Reply

log = logging.getLogger(__name__)

TO_POST = discord.Permissions(view_channel=True, send_messages=True, embed_links=True)


async def reach(bot: Bot, server_id: int) -> tuple[discord.Guild, Server, Words]:
    guild = bot.get_guild(server_id)
    if not guild or guild.unavailable:
        raise Later(f"server {server_id} is unavailable")
    server = await servers.get(bot.store, server_id)
    return guild, server, Words(server.language or language_of(guild.preferred_locale))


async def announce(bot: Bot, reply: Reply, nonce: str, *channel_ids: int | None) -> None:
    """Post in the first of these channels that takes it. A refusal is never retried."""
    for channel_id in dict.fromkeys(filter(None, channel_ids)):
        await bot.pace()
        try:
            await bot.get_partial_messageable(channel_id).send(**reply.as_new(), nonce=nonce)
        except (discord.Forbidden, discord.NotFound) as refusal:
            log.warning("Could not post in channel %d: %s", channel_id, refusal)
        else:
            return


def lacking(needed: discord.Permissions, held: discord.Permissions, words: Words) -> str:
    missing = [name for name, value in needed & ~held if value]
    return words("list_separator").join(words(f"permission.{name}") for name in missing)
