"""/simulate: Puyo Park's calculator, with a forecast. It stores nothing."""

from contextlib import suppress

from discord.app_commands import Range

from bot.app.client import Bot
from bot.errors import UserError
from bot.league.ladders import seasons
from bot.league.standings import simulating
from bot.league.standings.simulating import Contender
from bot.store.ladders.records import Ladder
from bot.text.i18n import Words
from cogs.core.call import Call
from cogs.core.cog import Cog, Text, slash
from cogs.render import forecast, receipt, text
from cogs.render.reply import Reply, embed
from ratings import park
from ratings.score import Result, ScoreError, parse_format, parse_result

Rating = Range[int, -1_000_000, 1_000_000]
Names = tuple[str, str]
Ratings = tuple[int, int]
Field = tuple[str, str | None]

# A score with no set length has its break-even shown for this many wins.
_USUAL_LENGTH = 10


class Simulate(Cog):
    @slash("simulate")
    async def simulate(
        self,
        call: Call,
        opponent: Text | None = None,
        score: Text | None = None,
        format: Text | None = None,
        player: Text | None = None,
        rating1: Rating | None = None,
        rating2: Rating | None = None,
        ladder: Text | None = None,
    ) -> None:
        words, chosen = call.words, await call.ladder(ladder)
        result, first_to = _read(score, format)
        rules = (await seasons.current(self.store, chosen)).rules
        name1, one = await self._side(call, chosen, player, rating1, 1)
        name2, two = await self._side(call, chosen, opponent, rating2, 2)
        if one.player_id and one.player_id == two.player_id:
            raise UserError("report.same_player")
        names, ratings = (name1, name2), (one.park, two.park)
        if result:
            fields = _outcome(names, ratings, result, rules, words)
        else:
            fields = _spread(names, ratings, first_to, rules, words)
        if opponent and rating1 is None and rating2 is None and (first_to > 1 or not result):
            outlook = simulating.outlook(one, two, first_to, rules)
            fields.append(forecast.show(outlook, name1, first_to, words))
        heading = words("simulate.versus", one=name1, two=name2, rating1=one.park, rating2=two.park)
        description = text.lines([heading, text.reading(first_to, words)])
        title = text.titled(words("simulate.title"), chosen)
        await call.send(Reply(embed=embed(title, description, fields, words("simulate.footer"))))

    async def _side(
        self, call: Call, ladder: Ladder, typed: str | None, rating: int | None, number: int
    ) -> tuple[str, Contender]:
        """With neither a name nor a rating, player 1 is the caller and player 2 a newcomer."""
        if typed is None and (rating is not None or number == 2):
            bare = Contender() if rating is None else Contender(rating)
            return call.words("simulate.player", number=number), bare
        person = await call.person(typed)
        stored = await call.player(person)
        name = text.name(stored, call.words) if stored else text.plain(person.name)
        if rating is not None:
            return name, Contender(rating)
        return name, await simulating.contender(self.store, ladder, stored, call.now)


def _read(score: str | None, match_format: str | None) -> tuple[Result | None, int]:
    """A format typed on its own often lands in the score option."""
    if score and not match_format and not score.strip().isdigit():
        with suppress(ScoreError):
            return None, parse_format(score)
    if not score:
        return None, parse_format(match_format) if match_format else 1
    result = parse_result(score, match_format)
    return result, result.first_to


def _outcome(
    names: Names, ratings: Ratings, result: Result, rules: park.Rules, words: Words
) -> list[Field]:
    points = park.change(*ratings, *result, rules)
    moves = (
        f"{text.park_move(rating + change, change)} {name}"
        for name, rating, change in zip(names, ratings, (points, -points), strict=True)
    )
    return [
        (words("simulate.after", score=text.score(result)), text.lines(moves)),
        (words("receipt.why"), receipt.why_winner_lost(names, ratings, result, rules, words)),
    ]


def _spread(
    names: Names, ratings: Ratings, first_to: int, rules: park.Rules, words: Words
) -> list[Field]:
    rows = (
        f"`{result.score1}-{result.score2}` {park.change(*ratings, *result, rules):+}"
        for result in simulating.spread_of_results(first_to)
    )
    favourite = names[ratings[1] > ratings[0]]
    won = first_to if first_to > 2 else _USUAL_LENGTH
    conceded = park.break_even(max(ratings), min(ratings), won, first_to, rules)
    usual = "simulate.needs" if first_to > 2 else "simulate.needs_ratio"
    key = {0: "simulate.needs_shut_out", won - 1: "simulate.any_win"}.get(conceded, usual)
    return [
        (words("simulate.spread", name=names[0]), text.lines(rows)),
        (words("simulate.break_even"), words(key, name=favourite, won=won, conceded=conceded)),
    ]


async def setup(bot: Bot) -> None:
    await bot.add_cog(Simulate(bot))
