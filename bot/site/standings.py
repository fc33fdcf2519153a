"""Each player's ratings, ranks and record over a stretch of a ladder's matches."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import datetime

from bot.league.standings import boards
from bot.site.scene import Scene
from bot.store.ladders.records import Season
from bot.store.sqlite.db import DAWN
from bot.store.standings.publishing import RatedMatch
from ratings.systems import Running, board_ranks


@dataclass(slots=True)
class SeasonRecord:
    """A player's tally of results in a season, with their latest ratings, for the public site."""

    wins: int = 0
    losses: int = 0
    draws: int = 0
    park: int = 0
    elo: float = 0
    last_played: datetime = DAWN

    def count(self, own: int, other: int) -> None:
        """Add a match to the record, by its score."""
        self.wins += own > other
        self.losses += own < other
        self.draws += own == other


def tallies(matches: Iterable[RatedMatch]) -> dict[int, SeasonRecord]:
    """Work out each player's record and latest ratings, from matches in played order."""
    found: defaultdict[int, SeasonRecord] = defaultdict(SeasonRecord)
    for match in matches:
        one, two = found[match.player1], found[match.player2]
        one.count(match.score1, match.score2)
        two.count(match.score2, match.score1)
        one.park, one.elo, one.last_played = match.park1, match.elo1, match.played_at
        two.park, two.elo, two.last_played = match.park2, match.elo2, match.played_at
    return dict(found)


def in_season(
    scene: Scene, season: Season, until: datetime | None = None
) -> dict[int, SeasonRecord]:
    """Work out each player's record in a season, or in the part of it before `until`."""
    end = min(until or season.ended_at, season.ended_at)
    return tallies(it for it in scene.matches if season.started_at <= it.played_at < end)


def ranks(
    scene: Scene, season: Season, held: Mapping[int, SeasonRecord], system: Running, at: datetime
) -> dict[int, int]:
    """Rank a season's players as its board in Discord does: without the idle, banned or hidden."""
    since = boards.active_since(scene.server, season, at)
    ratings = {
        player_id: getattr(tally, system)
        for player_id, tally in held.items()
        if tally.last_played >= since and player_id not in scene.off_the_boards
    }
    return board_ranks(ratings)
