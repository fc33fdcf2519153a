"""The five adjustable settings of the Puyo Park rating, which are stored for each season."""

from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING

from bot.errors import UserError
from bot.league import audit
from bot.league.request import Request
from bot.league.standings.replay import Moved, replay
from bot.store.ladders import seasons
from bot.store.ladders.records import Ladder, Season
from bot.store.matches import timeline
from bot.store.players import bans, players
from bot.store.players.records import Player
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store
from ratings.park import Rules
from ratings.replay import replay as replay_afresh
from ratings.systems import board_ranks

if TYPE_CHECKING:
    from ratings.tuning import Advice

# Far beyond any useful value, and small enough that no rating can overflow.
LARGEST = 1_000_000


@dataclass(frozen=True, slots=True)
class Effect:
    """A top-ten player's rank and rating under proposed rules, and under the present ones."""

    player: Player
    rank: int
    park: int
    rank_now: int
    park_now: int


def check(rules: Rules) -> Rules:
    """Return a ladder's rating rules, refusing a spread, base or credit that is out of range."""
    if not (0 < rules.spread <= LARGEST and 0 < rules.base <= LARGEST and 0 <= rules.credit <= 0.5):
        raise UserError("rules.out_of_range", limit=LARGEST)
    return rules


async def preview(db: Db, server_id: int, season: Season, rules: Rules) -> list[Effect]:
    """List the season's top ten as they would stand under `rules`."""
    matches = await timeline.results(db, season.ladder_id, season.started_at)
    hidden = await bans.off_the_boards(db, server_id)
    now, then = (
        {p: rating.park for p, rating in replay_afresh(matches, each).items() if p not in hidden}
        for each in (season.rules, rules)
    )
    rank_now, rank_then = board_ranks(now), board_ranks(then)
    top = list(rank_then)[:10]
    people = await players.by_ids(db, top)
    return [Effect(people[p], rank_then[p], then[p], rank_now[p], now[p]) for p in top]


async def advise(db: Db, season: Season) -> tuple["Advice | None", int]:
    """Recommend rating rules from a ladder's history. Also returns the fewest matches needed."""
    from ratings import tuning  # may load numba, which only a worker may do

    matches = await timeline.results(db, season.ladder_id)
    return tuning.recommend(matches, season.rules), tuning.MIN_MATCHES


async def change(
    store: Store, request: Request, ladder: Ladder, season_id: int, rules: Rules
) -> Moved:
    """Give the current season new rules, and rate it again from its start."""
    async with store.write() as db:
        season = await seasons.current(db, ladder.id)
        if season.id != season_id:
            raise UserError("season.already_closed")
        if season.rules == rules:
            raise UserError("rules.unchanged")
        await seasons.set_rules(db, season.id, check(rules))
        before, after = asdict(season.rules), asdict(rules)
        await audit.record(db, request, "rules", subject=ladder.name, before=before, after=after)
        return await replay(db, ladder, season.started_at, request.now)
