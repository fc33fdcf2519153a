"""Posting, editing and deleting the bot's own messages, outside any command."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Literal

import discord

from bot.app.client import Bot
from bot.errors import UserError
from bot.league.ladders import servers
from bot.runtime.scheduler import Later, Never
from bot.store.ladders.records import Server
from bot.text.i18n import Words, language_of
from cogs.core.call import Call
from cogs.render.reply import Reply

log = logging.getLogger(__name__)

TO_POST = discord.Permissions(view_channel=True, send_messages=True, embed_links=True)
_TO_POST_IN_THREAD = discord.Permissions(
    view_channel=True, send_messages_in_threads=True, embed_links=True
)


async def reach(bot: Bot, server_id: int) -> tuple[discord.Guild, Server, Words]:
    """Fetch what a job needs to post in a server: its Discord guild, settings and language.

    Raises Later if Discord cannot reach it now, and Never if the bot is no member of it.
    """
    guild = bot.get_guild(server_id)
    server = await servers.get(bot.store, server_id)
    if not guild and server.commands_only_at:
        raise Never(f"server {server_id} has no bot user")
    if not guild or guild.unavailable:
        raise Later(f"server {server_id} is unavailable")
    language = server.language or server.guessed_language or language_of(guild.preferred_locale)
    return guild, server, Words(language)


async def announce(
    bot: Bot, reply: Reply, nonce: str, *channel_ids: int | None
) -> discord.Message | None:
    """Post in the first of these channels that takes it, and return the message."""
    for channel_id in dict.fromkeys(filter(None, channel_ids)):
        await bot.pace()
        with refusal_logged(f"post in channel {channel_id}"):
            channel = bot.get_partial_messageable(channel_id)
            return await channel.send(**reply.as_new(bot.command_ids), nonce=nonce)
    return None


async def edit(
    bot: Bot, reply: Reply, channel_id: int, message_id: int
) -> Literal["edited", "gone", "refused"]:
    """Edit one of the bot's messages, and say what came of it."""
    await bot.pace()
    message = bot.get_partial_messageable(channel_id).get_partial_message(message_id)
    with refusal_logged(f"edit a message in channel {channel_id}"):
        try:
            await message.edit(**reply.as_edit(bot.command_ids))
        except discord.NotFound:
            return "gone"
        return "edited"
    return "refused"


async def edit_as_reply(bot: Bot, reply: Reply, message_id: int, token: str) -> bool:
    """Edit a reply through its interaction's token. False if Discord refused.

    This works for a private reply, or where the bot cannot see the channel, while the token lasts.
    """
    webhook = discord.Webhook.partial(bot.application_id or 0, token, client=bot)
    with refusal_logged(f"edit reply {message_id}"):
        await webhook.edit_message(message_id, **reply.as_edit(bot.command_ids))
        return True
    return False


async def delete(bot: Bot, channel_id: int, message_id: int) -> bool:
    """Delete one of the bot's messages, if it is still there. False if Discord refused."""
    with refusal_logged(f"delete a message in channel {channel_id}"):
        with suppress(discord.NotFound):
            await bot.get_partial_messageable(channel_id).get_partial_message(message_id).delete()
        return True
    return False


def for_alerts(guild: discord.Guild) -> int | None:
    """Choose a channel for warning staff, in a server that has no log channel."""
    for channel in (guild.system_channel, *guild.text_channels):
        if channel and channel.permissions_for(guild.me) >= TO_POST:
            return channel.id
    return None


@contextmanager
def refusal_logged(attempt: str) -> Iterator[None]:
    """Log and ignore a request that Discord refuses. Other failures raise, so a job is retried."""
    try:
        yield
    except discord.HTTPException as error:
        if error.status not in (400, 401, 403, 404):
            raise
        log.warning("Could not %s: %s", attempt, error)


def lacking(needed: discord.Permissions, held: discord.Permissions, words: Words) -> str:
    """Name the missing Discord permissions, for an error message. Empty if none is missing."""
    missing = [name for name, value in needed & ~held if value]
    return words("list_separator").join(words(f"permission.{name}") for name in missing)


def require_able_to_post(call: Call) -> None:
    """Refuse to begin something here that the bot could not follow up by itself."""
    call.require_bot_user()
    needed = _TO_POST_IN_THREAD if isinstance(call.interaction.channel, discord.Thread) else TO_POST
    if missing := lacking(needed, call.interaction.app_permissions, call.words):
        raise UserError("error.cannot_post_here", permissions=missing)
