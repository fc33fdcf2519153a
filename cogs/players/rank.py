"""/rank: a player's card."""

import asyncio
from collections import defaultdict
from datetime import datetime
from functools import cached_property

import discord
from discord import app_commands

from bot.app.client import Bot
from bot.charts.history import rating_chart
from bot.league.players import people
from bot.league.players.people import Person
from bot.league.standings import boards, cards, linked_players
from bot.league.standings.cards import Card
from bot.league.standings.careers import Careers
from bot.league.standings.linked_players import LinkedCard
from bot.store.ladders.records import Ladder
from bot.store.players.records import Player
from cogs.core import members, pictures
from cogs.core.call import Call
from cogs.core.cog import Cog
from cogs.core.declare import button, member_menu, open_to
from cogs.core.options import LadderOption, RankedOption
from cogs.core.responder import Interaction
from cogs.flows import site_links
from cogs.render import card as card_view
from cogs.render import text
from cogs.render.reply import Drawn, Reply
from ratings.replay import NEWCOMER
from ratings.systems import System

# The rest wait, or their queries would stand before every other server's on the shared reader.
_CARDS_AT_ONCE = 3


class Rank(Cog):
    @cached_property
    def _careers(self) -> Careers:
        return Careers(self.store)

    @cached_property
    def _room_by_server(self) -> dict[int, asyncio.Semaphore]:
        return defaultdict(lambda: asyncio.Semaphore(_CARDS_AT_ONCE))

    @app_commands.command()
    @open_to("anyone", public=True)
    async def rank(
        self,
        interaction: Interaction,
        player: RankedOption | None = None,
        ladder: LadderOption | None = None,
    ) -> None:
        call = Call.of(interaction)
        await self._show(
            call, ladder or await call.default_ladder(), player or call.request.account
        )

    @member_menu("card")
    @open_to("anyone")
    async def card_of(self, interaction: Interaction, user: discord.User) -> None:
        """Show a member's rating card, in private."""
        call = Call.of(interaction)
        await self._show(call, await call.default_ladder(), members.account_of(user))

    @button("my_card")
    async def own_card(self, call: Call, ladder_id: int) -> None:
        """Show the user their own rating card, in private."""
        await self._show(call, await call.ladder_by_id(ladder_id), call.request.account)

    async def _show(self, call: Call, ladder: Ladder, person: Person | LinkedCard) -> None:
        if isinstance(person, LinkedCard):
            await self._show_linked(call, ladder, person.player)
        elif reply := await self._card(
            call, ladder, await call.player(person), call.server.leading
        ):
            await call.send(reply)
        elif linked := await linked_players.of_person(self.store, ladder, person):
            await self._show_linked(call, ladder, linked.player)
        elif person == call.request.account:
            await call.say("card.you_have_none")
        else:
            await call.say("card.they_have_none", name=text.person_name(person, call.words))

    async def _show_linked(self, call: Call, ladder: Ladder, player: Player) -> None:
        db = self.store.reader
        view = await boards.world_view(db, ladder, linked=True)
        place = await cards.world_place(db, call.server, view, player, call.now)
        await call.send(card_view.show_linked(player, place, ladder, call.spoken))

    @button("card")
    async def switch(self, call: Call, ladder_id: int, player_id: int, system: System) -> None:
        """Show a card again with the chart of another rating."""
        player = await people.by_id(self.store, call.guild.id, player_id)
        if reply := await self._card(call, await call.ladder_by_id(ladder_id), player, system):
            await call.browse(reply)
        else:
            await call.say("card.they_have_none", name=text.name(player, call.words))

    async def _card(
        self, call: Call, ladder: Ladder, player: Player | None, system: System
    ) -> Reply | None:
        async with self._room_by_server[call.guild.id]:
            return await self._make_card(call, ladder, player, system)

    async def _make_card(
        self, call: Call, ladder: Ladder, player: Player | None, system: System
    ) -> Reply | None:
        card = player and await cards.card(
            self.store, self._careers, self.bot.points, call.server, ladder, player, call.now
        )
        if not card:
            return None
        reply = card_view.show(card, system, call.server, call.spoken)
        await site_links.to_player(call, reply, ladder, card.player)
        if await pictures.ready_to_draw(call):
            reply.with_chart(await self._chart(call, card, system))
        return reply

    async def _chart(self, call: Call, card: Card, system: System) -> Drawn:
        words = call.spoken
        title = f"{card.player.shown_name(words)} · {words(f'system.{system}')}"
        points = _points(card, system)
        if not points:
            return None
        times = [at.astimezone(call.server.zone) for at, _ in points]
        ratings = [rating for _, rating in points]
        if system != "world":
            return await pictures.draw(self.bot, rating_chart, title, times, ratings)
        bounds = [(point.lower, point.upper) for point in card.world_trail]
        key = pictures.world_key(words)
        return await pictures.draw(self.bot, rating_chart, title, times, ratings, bounds, key)


def _points(card: Card, system: System) -> list[tuple[datetime, float]]:
    if system == "world":
        return [(point.as_of, point.rating) for point in card.world_trail]
    course = card.career.courses[system]
    if not course:
        return []
    start = course[0].at, getattr(NEWCOMER, system)
    return [start, *course]


async def setup(bot: Bot) -> None:
    await bot.add_cog(Rank(bot))
