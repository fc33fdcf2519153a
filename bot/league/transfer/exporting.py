"""A ladder's matches and standings, ready to be written out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime

from bot.files.entries import Entrant, Entry
from bot.league.standings import world
from bot.league.transfer import import_plan
from bot.store.ladders import seasons
from bot.store.ladders.records import Ladder
from bot.store.matches import timeline
from bot.store.players import bans, players
from bot.store.players.records import Player
from bot.store.sqlite.db import Db
from bot.store.standings import standings
from bot.store.standings.records import Standing
from bot.store.standings.standings import View
from bot.store.standings.world_tables import Row
from bot.text.i18n import Words
from bot.text.names import name_key

STANDINGS_HEADER = (
    "player",
    "country",
    "park",
    "elo",
    "world_rank",
    "world_lower",
    "world_rating",
    "world_upper",
    "matches",
)


@dataclass(frozen=True, slots=True)
class Export:
    entries: Iterator[Entry]
    setup: str | None
    standings: list[tuple[object, ...]]


async def export(db: Db, ladder: Ladder, words: Words, now: datetime) -> Export:
    """Counted matches only, and standings in World Ranking order."""
    matches = await timeline.results(db, ladder.id)
    played = Counter(player for match in matches for player in (match.player1, match.player2))
    people = await players.by_ids(db, played)
    entrants = {player.id: _entrant(player, words) for player in people.values()}
    known_seasons = await seasons.of_ladder(db, ladder.id)
    rated = {s.player_id: s for s in await standings.page(db, View(known_seasons[-1].id))}
    banned = await bans.banned_players(db, ladder.server_id)
    as_of = max(now, matches[-1].played_at) if matches else now
    return Export(
        (
            Entry(line, at, at, entrants[one], entrants[two], score1, score2, first_to)
            for line, (at, one, two, score1, score2, first_to) in enumerate(matches, 2)
        ),
        import_plan.describe_seasons(known_seasons),
        [
            (*_standing(people[row[0]], rated.get(row[0]), row, words), played[row[0]])
            for row in _without(banned, world.table(matches, as_of))
        ],
    )


def _without(banned: frozenset[int], table: list[Row]) -> Iterator[Row]:
    shown = (row for row in table if row[0] not in banned)
    for place, row in enumerate(shown, 1):
        yield row[0], place if row[1] else None, *row[2:]


def _entrant(player: Player, words: Words) -> Entrant:
    name = player.shown_name(words)
    return Entrant(name, name_key(name), player.user_id)


def _standing(player: Player, now: Standing | None, row: Row, words: Words) -> tuple[object, ...]:
    ratings = (now.park, now.elo) if now else (None, None)
    return player.shown_name(words), player.country, *ratings, *row[1:5]
