"""A ladder's matches and standings, ready to be written out."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from itertools import count

from bot.files.entries import Entrant, Entry, Placed
from bot.league.standings import world
from bot.league.transfer import season_setup
from bot.store.events import events, participants
from bot.store.ladders import seasons
from bot.store.ladders.records import Ladder
from bot.store.matches import timeline
from bot.store.players import bans, players
from bot.store.players.records import Player
from bot.store.sqlite.db import Db
from bot.store.standings import standings
from bot.store.standings.records import Standing, WorldRow
from bot.store.standings.standings import View
from bot.text.i18n import Words
from bot.text.names import name_key
from ratings.systems import RUNNING

STANDINGS_HEADER = (
    "player",
    "country",
    *RUNNING,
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
    placings: list[Placed]


async def export(db: Db, ladder: Ladder, words: Words, now: datetime) -> Export:
    """Gather a ladder's counted matches, its seasons, and standings in World Ranking order."""
    matches = await timeline.results(db, ladder.id)
    played = Counter(player for match in matches for player in (match.player1, match.player2))
    event_names = {event.id: event.name for event in await events.of_ladder(db, ladder.id)}
    finishes = await participants.finishes(db, event_names)
    in_event = [event_names.get(each or 0) for each in await timeline.event_ids(db, ladder.id)]
    people = await players.by_ids(db, [*played, *(finish.player_id for finish in finishes)])
    entrants = {player.id: _entrant(player, words) for player in people.values()}
    known_seasons = await seasons.of_ladder(db, ladder.id)
    rated = {s.player_id: s for s in await standings.page(db, View(known_seasons[-1].id))}
    banned = await bans.banned_players(db, ladder.server_id)
    as_of = max(now, matches[-1].played_at) if matches else now
    return Export(
        (
            Entry(line, at, at, entrants[one], entrants[two], score1, score2, first_to, event=event)
            for line, (at, one, two, score1, score2, first_to), event in zip(
                count(2), matches, in_event
            )
        ),
        season_setup.describe_seasons(known_seasons),
        [
            _standing(row, people[row.player_id], rated.get(row.player_id), played, words)
            for row in world.without(banned, world.table(matches, as_of))
        ],
        [
            Placed(event_names[it.event_id], it.place, entrants[it.player_id], it.wins, it.losses)
            for it in finishes
        ],
    )


def _entrant(player: Player, words: Words) -> Entrant:
    name = player.shown_name(words)
    return Entrant(name, name_key(name), player.user_id)


def _standing(
    row: WorldRow, player: Player, now: Standing | None, played: Counter[int], words: Words
) -> tuple[object, ...]:
    running = (getattr(now, system) if now else None for system in RUNNING)
    in_world = row.rank, row.lower, row.rating, row.upper
    return player.listed_name(words), player.country, *running, *in_world, played[player.id]
