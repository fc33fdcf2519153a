"""Each player's matches as their pages list them, worked out only for the pages that are due."""

import pickle
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime
from functools import cached_property, lru_cache
from itertools import groupby
from operator import attrgetter
from typing import NamedTuple

from bot.site.pages.page import stamp
from bot.site.pages.ranking_pages import SeasonName, name_season
from bot.site.people import PublicPlayer
from bot.site.scene import PageLink, Scene
from bot.site.standings import SeasonRecord
from ratings.formats import PLAIN, Format


class MatchRow(NamedTuple):
    """A match from one player's side, with their ratings after it."""

    played_at: datetime
    day: str
    season: SeasonName
    opponent: PublicPlayer
    own: int
    other: int
    format: Format | None
    event: PageLink | None
    park: int
    park_change: int
    elo: float
    elo_change: float


class MatchLog:
    """A ladder's matches, by their places in played order, from which careers are taken."""

    def __init__(self, scene: Scene) -> None:
        self._scene = scene
        self._seasons = [name_season(it) for it in scene.seasons]
        self._starts = [it.started_at for it in scene.seasons[1:]]
        self._seasons_stamp = stamp(self._seasons, self._starts)
        self._places: defaultdict[int, list[int]] = defaultdict(list)
        for place, match in enumerate(scene.matches):
            self._places[match.player1].append(place)
            self._places[match.player2].append(place)
        self._sources = list(self._match_sources())
        # The parts of one player's page share the rows, which are then let go.
        self.rows = lru_cache(1)(self._rows)

    def career(self, player_id: int) -> "PlayerMatches":
        """Give all of a player's matches."""
        return PlayerMatches(self, player_id, self._places[player_id])

    def stamp(self, places: list[int]) -> str:
        """Hash all that the rows of these matches are made from."""
        return stamp(self._seasons_stamp, b"".join([self._sources[it] for it in places]))

    def _rows(self, career: "PlayerMatches") -> list[MatchRow]:
        return [self._row(place, career.player_id) for place in career.places]

    def _row(self, place: int, player_id: int) -> MatchRow:
        scene, match = self._scene, self._scene.matches[place]
        side = match if match.player1 == player_id else match.turned()
        played_in = Format(match.first_to, match.set_length)
        return MatchRow(
            played_at=datetime.fromisoformat(scene.local_times[place]),
            day=scene.day_of_match(place),
            season=self._seasons[bisect_right(self._starts, match.played_at)],
            opponent=scene.cast[side.player2],
            own=side.score1,
            other=side.score2,
            format=None if played_in == PLAIN else played_in,
            event=scene.event_links.get(match.event_id or 0),
            park=side.park1,
            park_change=side.park_change,
            elo=side.elo1,
            elo_change=side.elo_change,
        )

    def _match_sources(self) -> Iterator[bytes]:
        """Pack all that `_row` reads of each match, as plain values, which are quick to pickle."""
        scene = self._scene
        players = {player_id: stamp(player) for player_id, player in scene.cast.items()}
        events = {event_id: stamp(link) for event_id, link in scene.event_links.items()}
        for match, played_at in zip(scene.matches, scene.local_times, strict=True):
            named = players[match.player1], players[match.player2], events.get(match.event_id or 0)
            yield pickle.dumps((played_at, named, match[1:]))


@dataclass(frozen=True, eq=False)
class PlayerMatches:
    """A player's matches, or a stretch of them, oldest first."""

    log: MatchLog
    player_id: int
    places: list[int]

    def __len__(self) -> int:
        return len(self.places)

    def __getitem__(self, stretch: slice) -> "PlayerMatches":
        return PlayerMatches(self.log, self.player_id, self.places[stretch])

    @cached_property
    def stamp(self) -> str:
        """Hash what the rows are made from, without making them."""
        return self.log.stamp(self.places)

    @property
    def rows(self) -> list[MatchRow]:
        """Describe each match."""
        return self.log.rows(self)

    def seasons(self) -> Iterator[tuple[SeasonName, SeasonRecord]]:
        """Give the record and last ratings in each season that was played, oldest first."""
        for season, matches in groupby(self.rows, attrgetter("season")):
            record = SeasonRecord()
            for match in matches:
                record.count(match.own, match.other)
                record.park, record.elo = match.park, match.elo
            yield season, record

    def rivals(self) -> list[tuple[PublicPlayer, SeasonRecord]]:
        """List the head-to-head records against every opponent, the most frequent first."""
        records: defaultdict[PublicPlayer, SeasonRecord] = defaultdict(SeasonRecord)
        for match in reversed(self.rows):
            records[match.opponent].count(match.own, match.other)
        return sorted(records.items(), key=lambda rival: -rival[1].played)
