"""A page for each player: ratings, charts, titles, head-to-head records and matches."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, time
from functools import cached_property
from typing import NamedTuple

from bot.charts.history import rating_chart
from bot.site import addresses
from bot.site.pages import Link, Page
from bot.site.people import Who
from bot.site.ranking_pages import Rankings
from bot.site.scene import Scene
from bot.site.standings import Tally
from ratings.replay import NEWCOMER
from ratings.systems import RUNNING, System, shown

_MATCHES_A_PAGE = 250
_MOST_RIVALS = 100


class Played(NamedTuple):
    """A match from one player's side, with their ratings after it."""

    played_at: datetime
    day: str
    opponent: Who
    own: int
    other: int
    first_to: int
    event: Link | None
    park: int
    park_change: int
    elo: float
    elo_change: float


class Figure(NamedTuple):
    system: System
    rating: str
    rank: int | None
    bounds: tuple[str, str] | None = None


class Placing(NamedTuple):
    place: int
    event: Link
    wins: int
    losses: int


@dataclass(frozen=True)
class Chart:
    """Drawn when first needed. It has no words, so that one drawing serves each language."""

    system: System
    name: str
    times: list[datetime]
    ratings: list[float]
    bounds: list[tuple[float, float]] | None = None

    @cached_property
    def svg(self) -> str:
        return rating_chart(self.name, self.times, self.ratings, self.bounds)


def pages(scene: Scene, rankings: Rankings) -> Iterator[Page]:
    """Make each named player's pages, and one that leads on from each who was merged into them."""
    events = {
        it.event.id: Link(it.event.name, scene.event_pages[it.event.id]) for it in scene.events
    }
    careers, trails = _careers(scene, events), _world_trails(scene)
    placings = defaultdict(list)
    for view in scene.events:
        for it in view.finishes:
            placings[it.player_id].append(
                Placing(it.place, events[it.event_id], it.wins, it.losses)
            )
    for player_id, player in scene.cast.items():
        if not player.page:
            continue
        career, stored = careers.pop(player_id, []), scene.people[player_id]
        # Pages are counted from the first match, so that a new one changes only the last.
        starts = range(0, max(1, len(career) - _MATCHES_A_PAGE // 2), _MATCHES_A_PAGE)
        paths = [addresses.continued(player.page, number) for number in range(1, len(starts))]
        for path, start, earlier in zip(paths, starts, [None, *paths], strict=False):
            rows = career[start : start + _MATCHES_A_PAGE][::-1]
            yield Page(
                path, "older_matches.html", {"who": player, "rows": rows, "earlier": earlier}
            )
        name = stored.name or ""
        charts = [
            _world_chart(name, trails.get(player_id, [])),
            *_running_charts(scene, name, career),
        ]
        facts = {
            "who": player,
            "profile": {key: getattr(stored, key) for key in ("game_name", "x_handle", "comment")},
            "figures": list(_figures(rankings, player_id)),
            "record": rankings.careers.get(player_id, Tally()),
            "charts": list(filter(None, charts)),
            "placings": placings.get(player_id, []),
            "rivals": _rivals(career),
            "rows": career[starts[-1] :][::-1],
            "earlier": paths[-1] if paths else None,
        }
        yield Page(player.page, "player.html", facts)
    for player_id, root in scene.roots.items():
        if player_id != root and scene.cast[root].page:
            yield Page(addresses.player_page(player_id), "moved.html", {"who": scene.cast[root]})


def _careers(scene: Scene, events: dict[int, Link]) -> dict[int, list[Played]]:
    careers, cast, zone = defaultdict(list), scene.cast, scene.server.zone
    for it, day in zip(scene.matches, scene.days, strict=True):
        at, event = it.played_at.astimezone(zone).replace(tzinfo=None), events.get(it.event_id or 0)
        first = it.score1, it.score2, it.first_to, event, it.park1, it.park_change
        second = it.score2, it.score1, it.first_to, event, it.park2, -it.park_change
        careers[it.player1].append(
            Played(at, day, cast[it.player2], *first, it.elo1, it.elo_change)
        )
        careers[it.player2].append(
            Played(at, day, cast[it.player1], *second, it.elo2, -it.elo_change)
        )
    return careers


class _Point(NamedTuple):
    day: datetime
    lower: float
    rating: float
    upper: float


def _world_trails(scene: Scene) -> dict[int, list[_Point]]:
    """Round to the day and to three figures, or every report would change every page."""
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


def _running_charts(scene: Scene, name: str, career: list[Played]) -> Iterator[Chart]:
    """Chart the last season in which the player played."""
    if not career:
        return
    zone = scene.server.zone
    starts = (it.started_at.astimezone(zone).replace(tzinfo=None) for it in scene.seasons[1:])
    start = max((at for at in starts if at <= career[-1].played_at), default=None)
    played = [match for match in career if match.played_at >= start] if start else career
    times = [match.played_at for match in (played[0], *played)]
    for system in RUNNING:
        yield Chart(system, name, times, [getattr(each, system) for each in (NEWCOMER, *played)])


def _figures(rankings: Rankings, player_id: int) -> Iterator[Figure]:
    if row := rankings.world.get(player_id):
        bounds = shown("world", row.lower), shown("world", row.upper)
        yield Figure("world", shown("world", row.rating), row.rank, bounds)
    if tally := rankings.current.get(player_id):
        for system in RUNNING:
            rank = rankings.ranks[system].get(player_id)
            yield Figure(system, shown(system, getattr(tally, system)), rank)


def _rivals(career: list[Played]) -> list[tuple[Who, Tally]]:
    """List the records against those played most often."""
    records: defaultdict[Who, Tally] = defaultdict(Tally)
    for match in reversed(career):
        records[match.opponent].count(match.own, match.other)
    meetings = Counter(match.opponent for match in reversed(career))
    return [(opponent, records[opponent]) for opponent, _ in meetings.most_common(_MOST_RIVALS)]
