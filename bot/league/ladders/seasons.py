"""Seasons restart Puyo Park and Elo. A match belongs to the one in which it was played."""

from datetime import timedelta

from bot.errors import UserError
from bot.league import audit
from bot.league.ladders import capacity, ladders
from bot.league.request import Request
from bot.league.standings.replay import replay
from bot.store.jobs import jobs
from bot.store.jobs.records import Task
from bot.store.ladders import seasons, servers
from bot.store.ladders.records import Ladder, Season
from bot.store.matches import imports, matches, timeline
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store
from bot.text.names import name_key

_CLOCK_DRIFT = timedelta(hours=1)


async def every(store: Store, ladder: Ladder) -> list[Season]:
    """List a ladder's seasons, oldest first."""
    return await seasons.of_ladder(store.reader, ladder.id)


async def current(store: Store, ladder: Ladder) -> Season:
    """Fetch a ladder's open season."""
    return await seasons.current(store.reader, ladder.id)


async def choose(store: Store, ladder: Ladder, text: str) -> Season:
    """Find a season by name or by number."""
    known = await every(store, ladder)
    key = name_key(text)
    named = [season for season in known if name_key(season.name or "") == key]
    numbered = [season for season in known if key in _keys_by_number(season)]
    found = numbered + named if key.startswith("#") else named + numbered
    if not found:
        raise UserError("season.unknown", name=text)
    return found[0]


async def check_start(db: Db, ladder: Ladder, name: str) -> Season:
    """Check that a season called `name` can start, and return the one that it would close."""
    ladders.require_active(ladder)
    known = await seasons.of_ladder(db, ladder.id)
    check_name(known, name)
    return known[-1]


def check_name(known: list[Season], name: str) -> None:
    """Refuse a name that is blank, or that one of the `known` seasons has."""
    if not name:
        raise UserError("error.blank_name")
    for season in known:
        taken = [name_key(season.name)] if season.name else _keys_by_number(season)
        if name_key(name) in taken:
            raise UserError("season.name_taken", name=name)


async def count_unsettled(store: Store, ladder: Ladder) -> int:
    """Count the reports that could still be confirmed, disputed or upheld after the close."""
    return await matches.count_awaiting_verdict(store.reader, ladder)


async def start(store: Store, request: Request, ladder: Ladder, closing_id: int, name: str) -> None:
    """Close season `closing_id`, open the next, and have the final standings posted."""
    async with store.write() as db:
        if (await seasons.current(db, ladder.id)).id != closing_id:
            raise UserError("season.already_closed")
        closing = await check_start(db, ladder, name)
        await capacity.require_room(db, request, "seasons")
        # Whatever has been reported by now stays in the old season, even at this very instant.
        last_played = await timeline.last_played(db, ladder.id, request.now + _CLOCK_DRIFT)
        latest = max(request.now, closing.started_at, last_played)
        server = await servers.get(db, ladder.server_id)
        await seasons.set_idle_days(db, closing.id, server.idle_days)
        await imports.drop_previews(db, ladder.server_id)
        await seasons.add(db, ladder.id, name, closing.rules, latest + timedelta(microseconds=1))
        await replay(db, ladder, latest, request.now)
        await audit.record(db, request, "season_start", subject=name)
        await jobs.schedule(
            db,
            Task.POST_SEASON,
            closing.id,
            ladder.server_id,
            request.now,
            ladder=ladder.id,
            channel=request.channel_id,
        )


def _keys_by_number(season: Season) -> list[str]:
    return [form.format(season.number) for form in ("#{}", "{}", "season {}", "シーズン{}")]
