"""What a match would do, and how it is likely to go. Nothing here is stored."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime

from bot.league.standings import forecasting
from bot.store.ladders import seasons
from bot.store.ladders.records import Ladder
from bot.store.players.records import Player
from bot.store.sqlite.store import Store
from bot.store.standings import standings
from ratings import park
from ratings.forecast import UNKNOWN, forecast, likeliest_score
from ratings.score import Result


@dataclass(frozen=True, slots=True)
class Outlook:
    """From player one's side. In ft2 the likeliest score is that of one set, in games."""

    win_chance: float
    likeliest: tuple[int, int]
    expected_change: float
    is_rough: bool


async def park_rating(store: Store, ladder: Ladder, player: Player | None) -> int:
    """Look up a player's Puyo Park rating. With no player, give a newcomer's."""
    season = await seasons.current(store.reader, ladder.id)
    return await _park_in(store, season.id, player)


async def _park_in(store: Store, season_id: int, player: Player | None) -> int:
    found = await standings.of_players(store.reader, season_id, [player.id] if player else [])
    return next((standing.park for standing in found.values()), park.START)


async def outlook(
    store: Store, ladder: Ladder, pair: Sequence[Player | None], first_to: int, now: datetime
) -> Outlook:
    """Forecast a match, and the Puyo Park change to expect from it. None is a newcomer."""
    known = await forecasting.field(store.reader, ladder.id, [it.id for it in pair if it], now)
    one, two = (known.strengths[player.id] if player else UNKNOWN for player in pair)
    season = await seasons.current(store.reader, ladder.id)
    park1, park2 = [await _park_in(store, season.id, player) for player in pair]
    race = forecast(one, two, first_to, known.constants)
    expected = sum(
        chance * park.change(park1, park2, *_as_reported(score, first_to), season.rules)
        for score, chance in race.scores.items()
    )
    likeliest = likeliest_score(one, two, first_to)
    return Outlook(race.win_chance, likeliest, expected, is_rough=UNKNOWN in (one, two))


def spread_of_results(first_to: int) -> list[Result]:
    """List sample wins from the widest to the narrowest, then the same as losses."""
    if first_to < 2:
        wins = [(1, 0), (10, 0), (10, 5), (10, 9)]
    elif first_to == 2:
        wins = [(1, 0), (2, 0), (2, 1), (5, 3)]
    else:
        conceded = sorted({0, first_to // 3, first_to * 2 // 3, first_to - 1})
        wins = [(first_to, lost) for lost in conceded]
    losses = [(lost, won) for won, lost in reversed(wins)]
    return [Result(*score, first_to) for score in wins + losses]


def _as_reported(games: tuple[int, int], first_to: int) -> Result:
    won, lost = games
    if first_to == 2:
        return Result(int(won > lost), int(lost > won), first_to)
    return Result(won, lost, first_to)
