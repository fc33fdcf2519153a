"""Speaking in a server when nobody has asked."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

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
    """Post in the first of these channels that takes it."""
    for channel_id in dict.fromkeys(filter(None, channel_ids)):
        await bot.pace()
        with refusal_logged(f"post in channel {channel_id}"):
            await bot.get_partial_messageable(channel_id).send(**reply.as_new(), nonce=nonce)
            return


@contextmanager
def refusal_logged(attempt: str) -> Iterator[None]:
    """Give up on what Discord refuses. Any other failure is raised, so that its job is retried."""
    try:
        yield
    except discord.HTTPException as error:
        if error.status not in (400, 403, 404):
            raise
        log.warning("Could not %s: %s", attempt, error)


def lacking(needed: discord.Permissions, held: discord.Permissions, words: Words) -> str:
    missing = [name for name, value in needed & ~held if value]
    return words("list_separator").join(words(f"permission.{name}") for name in missing)
