"""A page for each player: ratings, charts, titles, head-to-head records and matches."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time
from functools import cached_property
from typing import NamedTuple

from bot.charts.history import rating_chart
from bot.site import addresses
from bot.site.pages.page import SitePage
from bot.site.pages.ranking_pages import Rankings
from bot.site.people import PublicPlayer
from bot.site.scene import PageLink, Scene
from bot.site.standings import SeasonRecord
from bot.store.standings.records import RankedBy
from ratings.formats import PLAIN, Format
from ratings.replay import NEWCOMER
from ratings.systems import RUNNING, System, shown

_MATCHES_A_PAGE = 250
_FEWEST_LATEST = 126
_MOST_RIVALS = 100


class MatchRow(NamedTuple):
    """A match from one player's side, with their ratings after it."""

    played_at: datetime
    day: str
    opponent: PublicPlayer
    own: int
    other: int
    format: Format | None
    event: PageLink | None
    park: int
    park_change: int
    elo: float
    elo_change: float


class RatingSummary(NamedTuple):
    """A player's rating and rank under one system, as the top of their page shows them."""

    system: RankedBy
    rating: str
    rank: int | None
    bounds: tuple[str, str] | None = None


class PlacingRow(NamedTuple):
    """Where a player finished in one event."""

    place: int
    event: PageLink
    wins: int
    losses: int


@dataclass(frozen=True)
class Chart:
    """A chart of a player's rating over time. It has no words, so each language shares it."""

    system: System
    name: str
    times: list[datetime]
    ratings: list[float]
    bounds: list[tuple[float, float]] | None = None

    @cached_property
    def svg(self) -> str:
        """Draw the chart."""
        return rating_chart(self.name, self.times, self.ratings, self.bounds)


def pages(scene: Scene, rankings: Rankings) -> Iterator[SitePage]:
    """Make each named player's pages, and a redirect for each player who was merged into them."""
    careers, trails, placings = _careers(scene), _world_trails(scene), _placings(scene)
    for player_id, player in scene.cast.items():
        if not player.page:
            continue
        career, stored = careers.pop(player_id, []), scene.people[player_id]
        older = list(_older_pages(player, player.page, career))
        yield from older
        name = stored.name or ""
        charts = [
            _world_chart(name, trails.get(player_id, [])),
            *_running_charts(scene, name, career),
        ]
        facts = {
            "who": player,
            "profile": {key: getattr(stored, key) for key in ("game_name", "x_handle", "comment")},
            "figures": list(_figures(rankings, player_id)),
            "record": rankings.careers.get(player_id, SeasonRecord()),
            "charts": list(filter(None, charts)),
            "placings": placings.get(player_id, []),
            "rivals": _rivals(career),
            "rows": career[len(older) * _MATCHES_A_PAGE :][::-1],
            "earlier": older[-1].path if older else None,
        }
        yield SitePage(player.page, "player.html", facts)
    for player_id, root in scene.roots.items():
        if player_id != root and scene.cast[root].page:
            yield SitePage(
                addresses.player_page(player_id), "moved.html", {"who": scene.cast[root]}
            )


def _older_pages(player: PublicPlayer, page: str, career: list[MatchRow]) -> Iterator[SitePage]:
    """Split a player's older matches into pages, oldest first, so that a new match changes none."""
    count = (len(career) - _FEWEST_LATEST) // _MATCHES_A_PAGE
    earlier = None
    for number in range(count):
        path = addresses.continued(page, number + 1)
        rows = career[number * _MATCHES_A_PAGE : (number + 1) * _MATCHES_A_PAGE][::-1]
        yield SitePage(
            path, "older_matches.html", {"who": player, "rows": rows, "earlier": earlier}
        )
        earlier = path


def _placings(scene: Scene) -> dict[int, list[PlacingRow]]:
    placings = defaultdict(list)
    for view in scene.events:
        link = scene.event_links[view.event.id]
        for it in view.finishes:
            placings[it.player_id].append(PlacingRow(it.place, link, it.wins, it.losses))
    return placings


def _careers(scene: Scene) -> dict[int, list[MatchRow]]:
    careers = defaultdict(list)
    zone = scene.server.zone
    for match, day in zip(scene.matches, scene.days, strict=True):
        played_at = match.played_at.astimezone(zone).replace(tzinfo=None)
        event = scene.event_links.get(match.event_id or 0)
        played_in = Format(match.first_to, match.set_length)
        for side in (match, match.turned()):
            played = MatchRow(
                played_at=played_at,
                day=day,
                opponent=scene.cast[side.player2],
                own=side.score1,
                other=side.score2,
                format=None if played_in == PLAIN else played_in,
                event=event,
                park=side.park1,
                park_change=side.park_change,
                elo=side.elo1,
                elo_change=side.elo_change,
            )
            careers[side.player1].append(played)
    return careers


class _Point(NamedTuple):
    day: datetime
    lower: float
    rating: float
    upper: float


def _world_trails(scene: Scene) -> dict[int, list[_Point]]:
    """Collect each player's World ratings over time, for their chart.

    They are rounded to the day and to three figures, or every report would change every page.
    """
    trails = defaultdict(list)
    for moment, table in (scene.world.past | {scene.world.as_of: scene.world.current}).items():
        day = datetime.combine(scene.server.day_of(moment), time())
        for row in table:
            figures = (float(f"{figure:.3g}") for figure in (row.lower, row.rating, row.upper))
            trails[row.player_id].append(_Point(day, *figures))
    return trails


def _world_chart(name: str, trail: list[_Point]) -> Chart | None:
    if not trail:
        return None
    days, ratings = [it.day for it in trail], [it.rating for it in trail]
    return Chart("world", name, days, ratings, [(it.lower, it.upper) for it in trail])


def _running_charts(scene: Scene, name: str, career: list[MatchRow]) -> Iterator[Chart]:
    """Chart a player's Puyo Park and Elo ratings in the last season in which they played."""
    if not career:
        return
    zone = scene.server.zone
    starts = (it.started_at.astimezone(zone).replace(tzinfo=None) for it in scene.seasons[1:])
    start = max((at for at in starts if at <= career[-1].played_at), default=None)
    played = [match for match in career if match.played_at >= start] if start else career
    times = [match.played_at for match in (played[0], *played)]
    for system in RUNNING:
        yield Chart(system, name, times, [getattr(each, system) for each in (NEWCOMER, *played)])


def _figures(rankings: Rankings, player_id: int) -> Iterator[RatingSummary]:
    if row := rankings.world.get(player_id):
        bounds = shown("world", row.lower), shown("world", row.upper)
        yield RatingSummary("world", shown("world", row.rating), row.rank, bounds)
    if tally := rankings.current.get(player_id):
        for system in RUNNING:
            rank = rankings.ranks[system].get(player_id)
            yield RatingSummary(system, shown(system, getattr(tally, system)), rank)
    if earned := rankings.points.get(player_id):
        yield RatingSummary("points", str(earned.points), earned.rank)


def _rivals(career: list[MatchRow]) -> list[tuple[PublicPlayer, SeasonRecord]]:
    """List a player's head-to-head records against their most frequent opponents."""
    records: defaultdict[PublicPlayer, SeasonRecord] = defaultdict(SeasonRecord)
    for match in reversed(career):
        records[match.opponent].count(match.own, match.other)
    meetings = Counter(match.opponent for match in reversed(career))
    return [(opponent, records[opponent]) for opponent, _ in meetings.most_common(_MOST_RIVALS)]
