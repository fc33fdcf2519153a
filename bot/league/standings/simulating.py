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
from ratings.formats import PLAIN, Format
from ratings.score import Result


@dataclass(frozen=True, slots=True)
class Matchup:
    """Two players, their Puyo Park ratings and the rules in force. None is a newcomer."""

    players: Sequence[Player | None]
    ratings: tuple[int, int]
    rules: park.Rules


@dataclass(frozen=True, slots=True)
class Outlook:
    """A match's forecast, from player one's side. In ft2 the score is one set's, in games."""

    win_chance: float
    likeliest: tuple[int, int]
    expected_change: float
    is_rough: bool


async def look_up(store: Store, ladder: Ladder, pair: Sequence[Player | None]) -> Matchup:
    """Fetch two players' present Puyo Park ratings, and the ladder's rules."""
    season = await seasons.current(store.reader, ladder.id)
    found = await standings.of_players(store.reader, season.id, [it.id for it in pair if it])
    one, two = (found[it.id].park if it and it.id in found else park.START for it in pair)
    return Matchup(pair, (one, two), season.rules)


async def outlook(
    store: Store, ladder: Ladder, matchup: Matchup, played_in: Format, now: datetime
) -> Outlook:
    """Forecast a match, and the Puyo Park change to expect from it."""
    pair = matchup.players
    known = await forecasting.field(store.reader, ladder.id, [it.id for it in pair if it], now)
    one, two = (known.strengths[player.id] if player else UNKNOWN for player in pair)
    # A forecast of ft2 is of one set, game by game.
    first_to, set_length = played_in.first_to, played_in.set_length or 1
    race = forecast(one, two, first_to, known.constants, in_sets=True, set_length=set_length)
    expected = sum(
        chance * park.change_for(*matchup.ratings, _as_reported(score, played_in), matchup.rules)
        for score, chance in race.scores.items()
    )
    likeliest = likeliest_score(one, two, first_to, set_length, known.constants)
    return Outlook(race.win_chance, likeliest, expected, is_rough=UNKNOWN in (one, two))


def spread_of_results(played_in: Format) -> list[Result]:
    """List example scores for a match simulation: wins from widest to narrowest, then losses."""
    first_to = played_in.first_to
    if played_in == PLAIN:
        wins = [(1, 0), (10, 0), (10, 5), (10, 9)]
    elif not played_in.has_target:
        wins = [(1, 0), (2, 0), (2, 1), (5, 3)]
    else:
        conceded = sorted({0, first_to // 3, first_to * 2 // 3, first_to - 1})
        wins = [(first_to, lost) for lost in conceded]
    losses = [(lost, won) for won, lost in reversed(wins)]
    return [Result(*score, *played_in) for score in wins + losses]


def _as_reported(games: tuple[int, int], played_in: Format) -> Result:
    won, lost = games
    if played_in == Format(2):
        return Result(int(won > lost), int(lost > won), *played_in)
    return Result(won, lost, *played_in)
