"""/history: a player's matches, or those of a pair."""

from discord import app_commands

from bot.app.client import Bot
from bot.errors import UserError
from bot.league.players import people
from bot.league.standings import cards
from bot.store.ladders.records import Ladder, Server
from bot.store.matches.records import Side
from bot.store.players.records import Player
from bot.text.i18n import Words
from cogs.core.call import Call
from cogs.core.cog import Cog
from cogs.core.declare import button, open_to
from cogs.core.options import LadderOption, PersonOption
from cogs.core.responder import Interaction
from cogs.render import text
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
    ) -> None:
        call = Call.of(interaction)
        one = await call.player(player or call.request.account)
        two = await call.player(opponent) if opponent else None
        if not one or (opponent and not two):
            raise UserError("history.none")
        ladder = ladder or await call.default_ladder()
        await call.send(await self._page(call, ladder, one, two, 0))

    @button("history")
    async def turn(self, call: Call, ladder_id: int, one: int, two: int | None, page: int) -> None:
        """Show another page of a history."""
        player = await people.by_id(self.store, call.guild.id, one)
        opponent = await people.by_id(self.store, call.guild.id, two) if two else None
        ladder = await call.ladder_by_id(ladder_id)
        await call.browse(await self._page(call, ladder, player, opponent, page))

    async def _page(
        self, call: Call, ladder: Ladder, player: Player, opponent: Player | None, number: int
    ) -> Reply:
        words, opponent_id = call.public, opponent.id if opponent else None
        found = await cards.history(self.store, ladder, player.id, opponent_id, number)
        if not found.matches:
            raise UserError("history.none")
        title = words("history.title", name=text.name(player, words))
        rows = [_line(m, found.people[m.opponent], call.server, words) for m in found.matches]
        if opponent and (record := found.head_to_head):
            title = words(
                "history.versus", one=text.name(player, words), two=text.name(opponent, words)
            )
            rows.insert(0, _head_to_head(record, words) + "\n")
        footer = text.join(" · ", page_label(found.page, words), words("history.key"))
        return Reply(
            embed=embed(text.titled(title, ladder), text.lines(rows), footer=footer),
            buttons=pager(found.page, words, "history", ladder.id, player.id, opponent_id),
        )


def _head_to_head(record: cards.Record, words: Words) -> str:
    """Word a pair's record. An ft2 score counts sets, which must not be added to games."""
    matches = text.record(record.wins, record.losses, record.draws, words)
    parts = [words("history.matches", record=matches)]
    if record.games_won or record.games_lost:
        parts.append(words("history.games", won=record.games_won, lost=record.games_lost))
    if record.sets_won or record.sets_lost:
        parts.append(words("history.sets", won=record.sets_won, lost=record.sets_lost))
    return " · ".join(parts)


def _line(match: Side, opponent: Player, server: Server, words: Words) -> str:
    return words(
        "history.line",
        number=match.number,
        date=text.day(match.played_at, server),
        outcome=words(f"outcome.{match.outcome}"),
        score=text.score(match.result),
        opponent=text.name(opponent, words),
        park=match.park,
        change=match.park_change,
        elo_change=match.elo_change,
    )


async def setup(bot: Bot) -> None:
    await bot.add_cog(MatchHistory(bot))
