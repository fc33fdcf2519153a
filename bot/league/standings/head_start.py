"""Rating an imported history as it is stored, so that each of its matches is written once."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from datetime import datetime
from operator import attrgetter

from bot.store.ladders import seasons
from bot.store.ladders.records import Ladder, Season
from bot.store.matches import timeline
from bot.store.matches.matches import UNRATED, NewMatch
from bot.store.sqlite.db import DUSK, Db, to_micros
from ratings.replay import MatchRatings, play


class HeadStart:
    """Rates new matches that come before all of a ladder's own, and so depend on none of them.

    The replay that follows has only to rate those from `until` on.
    """

    def __init__(self, known_seasons: Sequence[Season], until: datetime) -> None:
        self.until = until
        self._seasons = known_seasons
        self._ratings: defaultdict[int, dict[int, tuple[int, float]]] = defaultdict(dict)

    @classmethod
    async def load(cls, db: Db, ladder: Ladder) -> "HeadStart":
        """Prepare to rate whatever is added before a ladder's first match."""
        span = await timeline.span(db, ladder.id)
        return cls(await seasons.of_ladder(db, ladder.id), span.first if span else DUSK)

    def end_by(self, moment: datetime) -> None:
        """Leave all from `moment` on to the replay, since a stored match has changed there."""
        self.until = min(self.until, moment)

    def players(self, season: Season) -> Collection[int]:
        """Give the players who have been rated in a season."""
        return self._ratings[season.id].keys()

    def rate(self, new: Sequence[NewMatch], roots: Mapping[int, int]) -> list[MatchRatings]:
        """Give the ratings to store with each of the next matches, which come in played order.

        `roots` says whom each of their players counts as.
        """
        numbers: list[MatchRatings] = []
        for season in self._seasons:
            end = to_micros(min(season.ended_at, self.until))
            first, stop = len(numbers), bisect_left(new, end, key=attrgetter("played_at"))
            numbers += self._rate_in(season, new[first:stop], roots)
        return numbers + [UNRATED] * (len(new) - len(numbers))

    def _rate_in(
        self, season: Season, new: Sequence[NewMatch], roots: Mapping[int, int]
    ) -> list[MatchRatings]:
        # Shaped as `ReplayRow`s, with the time in place of the id that they do not have yet.
        rows = [
            (at, roots[one], roots[two], own, other, first_to, length, games1, games2)
            for at, _, one, two, own, other, first_to, _, length, games1, games2 in new
        ]
        # A merge can leave one player on both sides of a match, which then does not count.
        counted = [row for row in rows if row[1] != row[2]]
        rated = play(counted, self._ratings[season.id], season.rules)
        return [next(rated) if row[1] != row[2] else UNRATED for row in rows]
