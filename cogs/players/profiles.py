"""/profile: what a player says about themselves."""

import re
import unicodedata
from typing import Literal

from discord import app_commands
from discord.app_commands import Range

from bot.app.client import Bot
from bot.errors import UserError
from bot.league.ladders import sites
from bot.league.moderation import consent
from bot.league.players import people
from bot.store.players.records import Player
from bot.text import countries
from bot.text.i18n import Words
from cogs.core.call import Call
from cogs.core.cog import Cog
from cogs.core.declare import button, open_to
from cogs.core.options import CountryOption, Name, PersonOption, Text
from cogs.core.responder import Interaction
from cogs.render import profile, text
from cogs.render.reply import Reply, embed

_FIELDS = {"country": "country", "name": "game_name", "x": "x_handle", "comment": "comment"}
_HANDLE = re.compile(
    r"(?:@|(?:https?://)?(?:www\.)?(?:x|twitter)\.com/)?(?P<handle>\w{1,15})/?", re.ASCII
)


class Profiles(Cog):
    @app_commands.command()
    @open_to("anyone")
    async def profile(
        self,
        interaction: Interaction,
        country: CountryOption | None = None,
        name: Name | None = None,
        x: Text | None = None,
        comment: Range[str, 1, 200] | None = None,
        clear: Literal["country", "name", "x", "comment", "all"] | None = None,
        player: PersonOption | None = None,
        public: bool | None = None,
    ) -> None:
        call = Call.of(interaction)
        person = player or call.request.account
        stored = await call.player(person)
        typed = {
            "country": country,
            "game_name": name and " ".join(name.split()),
            "x_handle": x and _handle(x),
            "comment": comment and " ".join(comment.split()),
        }
        given = {field: value for field, value in typed.items() if value}
        cleared = {field: None for option, field in _FIELDS.items() if clear in (option, "all")}
        if stored and stored.user_id == call.member.id:
            person = call.request.account
        if person != call.request.account and (given or public is not None):
            raise UserError("profile.only_your_own")
        if person != call.request.account and cleared:
            call.require("staff")
        # First, so that a banned player can opt out even if the rest is refused.
        if public is not None:
            await consent.answer(self.store, call.request, public)
        if given or cleared:
            stored = await people.edit_profile(self.store, call.request, person, cleared | given)
        if stored and person != call.request.account and await self._hidden(call, stored):
            stored = None
        reply = _show(stored, call.words)
        if person == call.request.account:
            reply.text = text.lines([reply.text, await self._visibility(call)])
        await call.send(reply)

    @button("consent")
    async def answer(self, call: Call, agrees: bool) -> None:
        """Store a member's answer to whether the site may name them."""
        await consent.answer(self.store, call.request, agrees)
        await call.answer_privately(Reply(await self._visibility(call)))

    async def _visibility(self, call: Call) -> str | None:
        """Say how the site shows the user. Nothing if there is no site and they never answered."""
        shown = await consent.how_shown(self.store, call.request)
        if shown == "unanswered" and not await sites.published(self.store, call.guild.id):
            return None
        return call.words(f"publishing.you_are.{shown}")

    async def _hidden(self, call: Call, player: Player) -> bool:
        """Tell whether to hide a profile: only staff see what a banned player wrote."""
        return not call.is_staff and await people.is_banned(self.store, call.guild.id, player)


def _handle(typed: str) -> str:
    if found := _HANDLE.fullmatch(unicodedata.normalize("NFKC", typed).strip()):
        return found["handle"]
    raise UserError("profile.bad_handle", text=typed)


def _show(player: Player | None, words: Words) -> Reply:
    if not player or not (player.country or profile.about(player, words)):
        return Reply(words("profile.empty"))
    country = player.country and countries.name(player.country, words.language)
    details = text.lines([country, profile.about(player, words)])
    return Reply(embed=embed(text.flagged_name(player, words), details))


async def setup(bot: Bot) -> None:
    await bot.add_cog(Profiles(bot))
