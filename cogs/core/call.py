"""One use of a command, button or form: who made it, what they may do, and how it fails."""

import asyncio
import logging
import secrets
from collections.abc import Awaitable, Callable
from dataclasses import replace
from datetime import datetime, timedelta
from typing import Any

import aiohttp
import discord
from discord.utils import utcnow

from bot.errors import UserError
from bot.league.ladders import ladders, servers
from bot.league.players import people
from bot.league.players.people import Person
from bot.league.request import Request
from bot.store.ladders.records import Ladder, Server
from bot.store.players.records import Account, Player
from bot.text.i18n import Words, language_of
from bot.text.names import mentioned_id
from cogs.core import members
from cogs.core.access import Access, allows
from cogs.core.responder import Interaction, Responder
from cogs.render import text
from cogs.render.reply import Reply
from cogs.render.text import Link
from ratings.score import ScoreError

log = logging.getLogger(__name__)

_DEFER_AFTER_SECONDS = 0.6
_CLOCKS_DISAGREE = timedelta(minutes=15)
_EXPIRED_OR_ANSWERED = (10015, 10062, 40060)


class Call(Responder):
    """`words` is the user's language, for private replies; `public` is the server's."""

    server: Server

    def __init__(self, interaction: Interaction, *, private: bool) -> None:
        super().__init__(interaction, private=private)
        assert interaction.guild and isinstance(interaction.user, discord.Member), "servers only"
        self.bot = interaction.client
        self.store = self.bot.store
        self.guild = interaction.guild
        self.member = interaction.user
        self.now = _time_of(interaction)
        self.words = Words(language_of(interaction.locale))
        account = Account(self.member.id, self.member.display_name)
        self.request = Request(self.guild.id, interaction.channel_id or 0, account, self.now)

    @property
    def public(self) -> Words:
        """Most servers never leave Discord's default locale, so English there says nothing."""
        guild_language = language_of(self.interaction.guild_locale)
        guess = self.words.language if guild_language == "en" else guild_language
        return Words(self.server.language or guess)

    def require(self, access: Access) -> None:
        if not allows(access, self.interaction, self.server):
            raise UserError(f"error.{access}_only")

    @property
    def has_bot_user(self) -> bool:
        """An app can be added with its commands alone, and can then only reply to them."""
        return self.bot.get_guild(self.guild.id) is not None

    def require_bot_user(self) -> None:
        if not self.has_bot_user:
            raise UserError("error.no_bot_user", link=Link(self.bot.invite_link()))

    @property
    def agreeing(self) -> Request:
        """The request of someone who has read a warning and chosen to go ahead."""
        return replace(self.request, agreed=True)

    async def say(self, key: str, /, **values: object) -> None:
        await self.send(Reply(self.words(key, **values)), private=True)

    async def ladder(self, name: str | None) -> Ladder:
        channel_id = home_channel_id(self.interaction)
        return await ladders.choose(self.store.reader, self.guild.id, channel_id, name)

    async def ladder_by_id(self, ladder_id: int) -> Ladder:
        return await ladders.get(self.store, self.guild.id, ladder_id)

    async def person(self, typed: str | None) -> Person:
        """Whom an option means: a mention, a name, a choice from the list, or else the caller."""
        user_id = self.member.id if typed is None else mentioned_id(typed)
        if user_id == self.member.id:
            return self.request.account
        if not user_id:
            return await self._named((typed or "").strip())
        if player := await people.by_account(self.store, self.guild.id, user_id):
            return player
        if not self.has_bot_user:
            return account_of(await self.bot.fetch_user(user_id))
        try:
            return account_of(await self.guild.fetch_member(user_id))
        except discord.NotFound:
            raise UserError("player.not_a_member") from None

    async def _named(self, typed: str) -> Person:
        if player := await people.find(self.store, self.guild.id, typed):
            return self.request.account if player.user_id == self.member.id else player
        name = typed.removeprefix("@")
        if member := await members.named(self.bot, self.guild.id, name):
            return await people.by_account(self.store, self.guild.id, member.id) or account_of(
                member
            )
        if name != typed and (player := await people.find(self.store, self.guild.id, name)):
            return player
        raise UserError("player.unknown", name=typed)

    async def player(self, person: Person) -> Player | None:
        return await people.stored(self.store, self.guild.id, person)

    async def chart(self, draw: Callable[[], Awaitable[bytes | None]]) -> bytes | None:
        if not self.interaction.app_permissions.attach_files:
            return None
        await self.defer()
        return await draw()


def home_channel_id(interaction: Interaction) -> int:
    """The channel whose ladder applies: a thread or forum post follows the one that holds it."""
    if isinstance(interaction.channel, discord.Thread):
        return interaction.channel.parent_id
    return interaction.channel_id or 0


def _time_of(interaction: Interaction) -> datetime:
    """The machine's time, unless Discord's shows it to be wrong: the match log must not suffer."""
    now = utcnow()
    return now if abs(now - interaction.created_at) < _CLOCKS_DISAGREE else interaction.created_at


def account_of(user: discord.User | discord.Member) -> Account:
    if user.bot:
        raise UserError("report.bot")
    return Account(user.id, user.display_name)


async def handle(
    interaction: Interaction,
    access: Access,
    private: bool,
    work: Callable[[Call], Awaitable[Any]],
    *,
    opens_form: bool = False,
) -> None:
    call = Call(interaction, private=private)
    watchdog = asyncio.create_task(call.defer_after(_DEFER_AFTER_SECONDS))
    if opens_form:
        watchdog.cancel()  # a form can only be the first response
    finished = asyncio.get_running_loop().create_future()
    call.bot.answering.add(finished)
    try:
        await _attempt(call, access, work, opens_form)
    except (discord.HTTPException, aiohttp.ClientError, ConnectionError) as error:
        log.warning("Interaction %d could not be answered: %r", interaction.id, error)
    finally:
        watchdog.cancel()
        call.bot.answering.remove(finished)
        finished.set_result(None)


async def _attempt(
    call: Call, access: Access, work: Callable[[Call], Awaitable[Any]], opens_form: bool
) -> None:
    try:
        before = await servers.find(call.store, call.guild.id)
        seen = servers.Sighting(call.guild.id, call.guild.name, call.now, call.has_bot_user)
        # Noting a change may wait for the writer, and a form cannot.
        if before and (opens_form or seen.agrees_with(before)):
            call.server = before
        else:
            call.server = await servers.arrive(call.store, seen)
        call.require(access)
        await work(call)
        if not (before and before.commands_only_at):
            call.require_bot_user()
    except Exception as error:
        if isinstance(error, discord.HTTPException) and error.code in _EXPIRED_OR_ANSWERED:
            raise
        await call.send(Reply(describe_failure(error, call.words)), private=True)


def describe_failure(error: Exception, words: Words) -> str:
    if isinstance(error, ScoreError):
        error = UserError.from_score(error)
    if isinstance(error, UserError):
        if error.key.startswith("store."):
            log.warning("The database refused a change: %s", error.__cause__)
        return text.explain(error.note, words)
    reference = secrets.token_hex(4)
    log.error("Unexpected failure %s", reference, exc_info=error)
    return words("error.unexpected", reference=reference)
