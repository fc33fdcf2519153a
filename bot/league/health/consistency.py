"""Verifying the file, and that every stored rating equals a replay from nothing."""

from dataclasses import dataclass, field
from datetime import datetime
from operator import ne

from bot.errors import UserError
from bot.league.health import event_check, wrong_clock
from bot.league.standings.replay import replay
from bot.store.ladders import ladders, seasons, servers
from bot.store.ladders.records import Season
from bot.store.matches import timeline
from bot.store.matches.matches import played_after
from bot.store.sqlite import integrity
from bot.store.sqlite.db import DAWN, Db
from bot.store.sqlite.store import Store
from bot.store.standings import standings
from ratings.replay import play


@dataclass(slots=True)
class Findings:
    """The result of a database check: how many matches it covered, and the faults found."""

    matches: int = 0
    faults: list[UserError] = field(default_factory=list)


async def check(db: Db, now: datetime) -> Findings:
    """Look for damage to the file, dates in the future and ratings that a replay would change."""
    findings = Findings()
    findings.faults += [
        UserError("check.file", fault=fault) for fault in await integrity.faults(db)
    ]
    findings.faults += await wrong_clock.faults(db, now)
    for server in await servers.every(db):
        for ladder in await ladders.of_server(db, server.id):
            if numbers := await played_after(db, ladder.id, now + wrong_clock.SLACK):
                listed = ", ".join(f"#{number}" for number in numbers[:20])
                findings.faults.append(UserError("check.future", server=server.id, numbers=listed))
            findings.faults += await event_check.faults(db, ladder, now)
            for season in await seasons.of_ladder(db, ladder.id):
                played, matches, players = await _check_season(db, season)
                findings.matches += played
                if matches or players:
                    where = {"server": server.id, "ladder": ladder.name, "season": season.number}
                    fault = UserError("check.ratings", matches=matches, players=players, **where)
                    findings.faults.append(fault)
    return findings


async def repair(store: Store, now: datetime) -> None:
    """Undo what a wrong clock left behind, and rate every match again."""
    await wrong_clock.recover(store, now)
    async with store.write() as db:
        for server in await servers.every(db):
            for ladder in await ladders.of_server(db, server.id):
                await replay(db, ladder, DAWN, now)
                await event_check.repair(db, ladder, now)


async def _check_season(db: Db, season: Season) -> tuple[int, int, int]:
    """Count a season's matches, and the matches and players that differ from a fresh replay."""
    fresh: dict[int, tuple[int, float]] = {}
    played = differing = 0
    batches = timeline.with_numbers(db, season.ladder_id, season.started_at, season.ended_at)
    async for batch, numbers in batches:
        played += len(batch)
        differing += sum(map(ne, numbers, play(batch, fresh, season.rules)))
    rows = await standings.page(db, standings.View(season.id))
    stored = {row.player_id: (row.park, row.elo) for row in rows}
    return played, differing, len({player for player, _ in stored.items() ^ fresh.items()})
