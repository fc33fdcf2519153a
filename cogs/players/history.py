"""/history: a player's matches, or those of a pair."""

from discord import app_commands

from bot.app.client import Bot
from bot.errors import UserError
from bot.league.events import choosing
from bot.league.players import people
from bot.league.standings import cards
from bot.store.events.records import Event
from bot.store.ladders.records import Ladder, Server
from bot.store.matches.records import Side
from bot.store.players.records import Player
from bot.text.i18n import Words
from cogs.core.call import Call
from cogs.core.cog import Cog
from cogs.core.declare import button, open_to
from cogs.core.options import EventOption, LadderOption, PersonOption
from cogs.core.responder import Interaction
from cogs.render import text
from cogs.render.limits import FIELD_LENGTH
from cogs.render.reply import Reply, embed, page_label, pager


class MatchHistory(Cog):
    @app_commands.command()
    @open_to("anyone", public=True)
    async def history(
        self,
        interaction: Interaction,
        player: PersonOption | None = None,
        opponent: PersonOption | None = None,
        ladder: LadderOption | None = None,
        event: EventOption | None = None,
    ) -> None:
        call = Call.of(interaction)
        one = await call.player(player or call.request.account)
        two = await call.player(opponent) if opponent else None
        if not one or (opponent and not two):
            raise UserError("history.none")
        if event and ladder:
            event = await choosing.by_name(self.store, call.guild.id, event.name, ladder.id)
        elif event:
            ladder = await call.ladder_by_id(event.ladder_id)
        ladder = ladder or await call.default_ladder()
        await call.send(await self._page(call, ladder, one, two, event, 0))

    @button("history")
    async def turn(self, call: Call, ladder_id: int, one: int, two: int | None, page: int) -> None:
        await self._turn(call, ladder_id, one, two, None, page)

    @button("event_history")
    async def turn_in_event(
        self, call: Call, event_id: int, one: int, two: int | None, page: int
    ) -> None:
        event = await choosing.by_id(self.store.reader, call.guild.id, event_id)
        await self._turn(call, event.ladder_id, one, two, event, page)

    async def _turn(
        self, call: Call, ladder_id: int, one: int, two: int | None, event: Event | None, page: int
    ) -> None:
        player = await people.by_id(self.store, call.guild.id, one)
        opponent = await people.by_id(self.store, call.guild.id, two) if two else None
        ladder = await call.ladder_by_id(ladder_id)
        await call.browse(await self._page(call, ladder, player, opponent, event, page))

    async def _page(
        self,
        call: Call,
        ladder: Ladder,
        player: Player,
        opponent: Player | None,
        event: Event | None,
        number: int,
    ) -> Reply:
        words = call.public
        opponent_id, event_id = opponent.id if opponent else None, event.id if event else None
        found = await cards.history(self.store, ladder, player.id, opponent_id, event_id, number)
        if not (found.matches or found.disputed):
            raise UserError("history.none")
        name = text.name(player, words)
        title = words("history.title", name=name)
        if opponent:
            title = words("history.versus", one=name, two=text.name(opponent, words))
        title = text.titled(title, ladder, words, text.plain(event.name) if event else None)
        rows = [_line(match, found, call.server, words) for match in found.matches]
        if found.disputed:
            rows.insert(0, _disputed(found, player, call.server, words) + "\n")
        if found.record:
            rows.insert(0, _totals(found.record, words) + "\n")
        key = words("history.key") if found.matches else None
        footer = text.join(" · ", page_label(found.page, words), key)
        source = ("event_history", event.id) if event else ("history", ladder.id)
        return Reply(
            embed=embed(title, text.lines(rows).rstrip(), footer=footer),
            buttons=pager(found.page, words, *source, player.id, opponent_id),
        )


def _totals(record: cards.Record, words: Words) -> str:
    """Word a pair's record. An ft2 score counts sets, which must not be added to games."""
    matches = text.record(record.wins, record.losses, record.draws, words)
    parts = [words("history.matches", record=matches)]
    if record.games_won or record.games_lost:
        parts.append(words("history.games", won=record.games_won, lost=record.games_lost))
    if record.sets_won or record.sets_lost:
        parts.append(words("history.sets", won=record.sets_won, lost=record.sets_lost))
    return " · ".join(parts)


def _disputed(found: cards.MatchPage, player: Player, server: Server, words: Words) -> str:
    lines = [
        words(
            "history.disputed",
            number=match.number,
            date=text.day(match.played_at, server),
            score=text.score(
                match.result if match.player1 == player.id else match.result.turned(), words
            ),
            opponent=text.name(found.people[match.opponent_of(player.id)], words),
        )
        for match in reversed(found.disputed)
    ]
    return text.within(lines, FIELD_LENGTH, words)


def _line(match: Side, found: cards.MatchPage, server: Server, words: Words) -> str:
    line = words(
        "history.line",
        number=match.number,
        date=text.day(match.played_at, server),
        outcome=words(f"outcome.{match.outcome}"),
        score=text.score(match.result, words),
        opponent=text.name(found.people[match.opponent], words),
        park=match.park,
        change=match.park_change,
        elo_change=text.elo_change(match.elo, match.elo_change),
    )
    event = found.events.get(match.event_id or 0)
    return text.join(" · ", line, text.event_name(event) if event else None)


async def setup(bot: Bot) -> None:
    await bot.add_cog(MatchHistory(bot))
