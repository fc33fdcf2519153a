"""What a match would do, and how it is likely to go. Nothing here is stored."""

from collections.abc import Collection
from dataclasses import dataclass
from datetime import datetime

from bot.store.ladders import seasons
from bot.store.ladders.records import Ladder
from bot.store.players.records import Player
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store
from bot.store.standings import standings, world_tables
from bot.store.standings.world_tables import WorldView
from ratings import park
from ratings.forecast import UNKNOWN, Strength, forecast, likeliest_score
from ratings.score import Result
from ratings.weights import SECONDS_A_YEAR


@dataclass(frozen=True, slots=True)
class Contender:
    park: int = park.START
    strength: Strength = UNKNOWN
    player_id: int | None = None


@dataclass(frozen=True, slots=True)
class Outlook:
    """From player one's side. In ft2 the likeliest score is that of one set, in games."""

    win_chance: float
    likeliest: tuple[int, int]
    expected_change: float
    is_rough: bool


async def contender(
    store: Store, ladder: Ladder, player: Player | None, now: datetime
) -> Contender:
    """Look up a player's rating and strength. With no player, give a newcomer's."""
    if not player:
        return Contender()
    season = await seasons.current(store.reader, ladder.id)
    standing = (await standings.of_players(store.reader, season.id, [player.id])).get(player.id)
    strength = (await strengths(store.reader, ladder.id, [player.id], now))[player.id]
    return Contender(standing.park if standing else park.START, strength, player.id)


async def strengths(
    db: Db, ladder_id: int, player_ids: Collection[int], now: datetime
) -> dict[int, Strength]:
    """Find what the forecast knows of each of these players."""
    found = dict.fromkeys(player_ids, UNKNOWN)
    last_played = await standings.last_played(db, ladder_id, set(found))
    for row in await world_tables.rows_of(db, WorldView(ladder_id), set(last_played)):
        idle_years = (now - last_played[row.player_id]).total_seconds() / SECONDS_A_YEAR
        found[row.player_id] = Strength(row.rating, row.certainty, idle_years)
    return found


def outlook(one: Contender, two: Contender, first_to: int, rules: park.Rules) -> Outlook:
    """Forecast a match, and the Puyo Park change to expect from it."""
    race = forecast(one.strength, two.strength, first_to)
    expected = sum(
        chance * park.change(one.park, two.park, *_as_reported(score, first_to), rules)
        for score, chance in race.scores.items()
    )
    is_rough = UNKNOWN in (one.strength, two.strength)
    likeliest = likeliest_score(one.strength, two.strength, first_to)
    return Outlook(race.win_chance, likeliest, expected, is_rough)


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
