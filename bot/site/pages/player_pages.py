"""A page for each player: ratings, charts, titles, head-to-head records and matches."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time
from functools import cached_property
from itertools import groupby
from operator import attrgetter
from typing import Literal, NamedTuple

from bot.charts.history import rating_chart
from bot.site import addresses
from bot.site.pages.page import SitePage
from bot.site.pages.ranking_pages import Rankings, SeasonName, name_season
from bot.site.people import PublicPlayer
from bot.site.scene import PageLink, Scene
from bot.site.standings import SeasonRecord
from bot.store.standings.records import RankedBy, WorldRow
from ratings.formats import PLAIN, Format
from ratings.replay import NEWCOMER
from ratings.systems import RUNNING, System, shown

_MATCHES_A_PAGE = 250
_FEWEST_LATEST = 126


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


class RatingSummary(NamedTuple):
    """The figure that sets a player's rank under one system, as the top of their page shows it.

    `unranked` says why they have no rank. `rest` is a World rating and its upper bound.
    """

    system: RankedBy
    figure: str | None
    rank: int | None = None
    unranked: Literal["provisional", "idle", "hidden", "unplayed"] = "idle"
    rest: tuple[str, str] | None = None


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
    season: SeasonName | None
    times: list[datetime]
    ratings: list[float]
    bounds: list[tuple[float, float]] | None = None

    @cached_property
    def svg(self) -> str:
        """Draw the chart."""
        return rating_chart("", self.times, self.ratings, self.bounds)


def pages(scene: Scene, rankings: Rankings) -> Iterator[SitePage]:
    """Make each named player's pages, and a redirect for each player who was merged into them."""
    careers, trails, placings = _careers(scene), _world_trails(scene), _placings(scene)
    has_seasons, current = len(scene.seasons) > 1, name_season(scene.seasons[-1])
    rated = {row.player_id: row for row in scene.world.current}
    order = [scene.server.rating or "world", "world", *RUNNING, "points"]
    for player_id, player in scene.cast.items():
        if not player.page:
            continue
        career, stored = careers.pop(player_id, []), scene.people[player_id]
        older = list(_older_pages(player, player.page, career, has_seasons))
        yield from older
        charts = [*_world_chart(trails.get(player_id, [])), *_running_charts(career)]
        world = rated.get(player_id)
        figures = list(_figures(scene, rankings, player_id, world))
        for listed in charts, figures:
            listed.sort(key=lambda it: order.index(it.system))
        facts = {
            "who": player,
            "profile": {key: getattr(stored, key) for key in ("game_name", "x_handle", "comment")},
            "figures": figures,
            "advice": _advice(scene, world) if world and not world.rank else None,
            "has_seasons": has_seasons,
            "season": current,
            "seasons": list(_season_results(career))[::-1] if has_seasons else [],
            "record": rankings.careers.get(player_id, SeasonRecord()),
            "charts": charts,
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


def _older_pages(
    player: PublicPlayer, page: str, career: list[MatchRow], has_seasons: bool
) -> Iterator[SitePage]:
    """Split a player's older matches into pages, oldest first, so that a new match changes none."""
    count = (len(career) - _FEWEST_LATEST) // _MATCHES_A_PAGE
    earlier = None
    for number in range(count):
        path = addresses.continued(page, number + 1)
        rows = career[number * _MATCHES_A_PAGE : (number + 1) * _MATCHES_A_PAGE][::-1]
        facts = {
            "who": player,
            "rows": rows,
            "has_seasons": has_seasons,
            "earlier": earlier,
            "later": addresses.continued(page, number + 2) if number + 1 < count else page,
        }
        yield SitePage(path, "older_matches.html", facts)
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
    zone, seasons = scene.server.zone, [name_season(it) for it in scene.seasons]
    starts = [it.started_at for it in scene.seasons[1:]]
    for match, day in zip(scene.matches, scene.days, strict=True):
        played_at = match.played_at.astimezone(zone).replace(tzinfo=None)
        season = seasons[bisect_right(starts, match.played_at)]
        event = scene.event_links.get(match.event_id or 0)
        played_in = Format(match.first_to, match.set_length)
        for side in (match, match.turned()):
            played = MatchRow(
                played_at=played_at,
                day=day,
                season=season,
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


def _world_chart(trail: list[_Point]) -> Iterator[Chart]:
    if trail:
        days, ratings = [it.day for it in trail], [it.rating for it in trail]
        yield Chart("world", None, days, ratings, [(it.lower, it.upper) for it in trail])


def _running_charts(career: list[MatchRow]) -> Iterator[Chart]:
    """Chart a player's Puyo Park and Elo ratings in the last season in which they played."""
    if not career:
        return
    season = career[-1].season
    played = [match for match in career if match.season == season]
    times = [match.played_at for match in (played[0], *played)]
    for system in RUNNING:
        yield Chart(system, season, times, [getattr(each, system) for each in (NEWCOMER, *played)])


def _season_results(career: list[MatchRow]) -> Iterator[tuple[SeasonName, SeasonRecord]]:
    """Give a player's record and last ratings in each season that they played, oldest first."""
    for season, matches in groupby(career, attrgetter("season")):
        record = SeasonRecord()
        for match in matches:
            record.count(match.own, match.other)
            record.park, record.elo = match.park, match.elo
        yield season, record


def _figures(
    scene: Scene, rankings: Rankings, player_id: int, world: WorldRow | None
) -> Iterator[RatingSummary]:
    is_hidden = player_id in scene.off_the_boards
    if world:
        listed = rankings.world.get(player_id)
        yield _world_figure(world, listed.rank if listed else None)
    tally = rankings.current.get(player_id)
    for system in RUNNING:
        if tally:
            figure, rank = (
                shown(system, getattr(tally, system)),
                rankings.ranks[system].get(player_id),
            )
            yield RatingSummary(system, figure, rank, "hidden" if is_hidden else "idle")
        elif player_id in rankings.careers:
            yield RatingSummary(system, None, unranked="unplayed")
    if earned := rankings.points.get(player_id):
        yield RatingSummary("points", str(earned.points), earned.rank)


def _world_figure(row: WorldRow, rank: int | None) -> RatingSummary:
    """Sum up a World row. `rank` is the player's on the board, where the idle have none."""
    if not row.rank:
        return RatingSummary("world", None, unranked="provisional")
    rest = shown("world", row.rating), shown("world", row.upper)
    return RatingSummary("world", shown("world", row.lower), rank, rest=rest)


def _advice(scene: Scene, row: WorldRow) -> str:
    """Choose the message that says what would earn a provisional player a World rank."""
    needs_link = not row.connected and any(it.rank for it in scene.world.current)
    return "card.needs_link" if needs_link else "card.needs_games"


def _rivals(career: list[MatchRow]) -> list[tuple[PublicPlayer, SeasonRecord]]:
    """List a player's head-to-head records against every opponent, the most frequent first."""
    records: defaultdict[PublicPlayer, SeasonRecord] = defaultdict(SeasonRecord)
    for match in reversed(career):
        records[match.opponent].count(match.own, match.other)
    meetings = Counter(match.opponent for match in reversed(career))
    return [(opponent, records[opponent]) for opponent, _ in meetings.most_common()]
