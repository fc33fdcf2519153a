"""Carrying out a planned import, all or nothing, and taking one back."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.entries import Entrant
from bot.errors import UserError
from bot.league import audit, import_plan, ladders, recognising, world
from bot.league.import_plan import Plan
from bot.league.replay import replay
from bot.models import Ladder, Moved, Request, State, Task
from bot.store import Db, Store, imports, jobs, matches, players, seasons
from bot.store import ladders as ladder_store
from bot.store.db import DAWN
from bot.store.imports import Import as Import
from ratings.park import Rules

PREVIEW_LASTS = timedelta(hours=24)

# Called with the matches stored so far, and their total.
Progress = Callable[[int, int], object]


@dataclass(frozen=True, slots=True)
class Done:
    matches: int
    moved: Moved


async def stage(store: Store, ladder: Ladder, plan: Plan, now: datetime) -> int:
    """Keep a plan until it is applied or expires. Returns the import's id."""
    ladders.require_active(ladder)
    async with store.write() as db:
        if plan.after_imports != await imports.applied_ids(db, ladder.server_id):
            raise UserError("import.expired")
        import_id = await imports.add(db, ladder.id, plan.new_matches, plan.first, plan.seasons)
        await imports.stage(db, import_id, "players", plan.player_batches)
        await imports.stage(db, import_id, "matches", plan.match_batches)
        await jobs.schedule(db, Task.DROP_PREVIEW, import_id, ladder.server_id, now + PREVIEW_LASTS)
    return import_id


async def cancel(store: Store, server_id: int, import_id: int) -> None:
    async with store.write() as db:
        await imports.drop_preview(db, (await _previewed(db, server_id, import_id)).id)


async def expire(store: Store, import_id: int) -> None:
    async with store.write() as db:
        await imports.drop_preview(db, import_id)


async def apply(
    store: Store, request: Request, import_id: int, progress: Progress = lambda done, total: None
) -> Done:
    async with store.write() as db:
        staged = await _previewed(db, request.server_id, import_id)
        ladder = await ladder_store.get(db, staged.ladder_id)
        rules_before = await _adopt_seasons(db, ladder, staged)
        await _add_matches(db, ladder, staged, request.now, progress)
        await imports.mark_applied(db, import_id, rules_before, request.now)
        return await _conclude(db, request, "import", ladder, staged, staged.since)


async def undo(store: Store, request: Request, import_id: int) -> Done:
    async with store.write() as db:
        record = await applied(db, request.server_id, import_id)
        ladder = await ladder_store.get(db, record.ladder_id)
        named = await imports.take_back(db, record)
        await _drop_seasons(db, record)
        # From the very beginning, since staff may have backdated one of its matches.
        done = await _conclude(db, request, "import_undo", ladder, record, DAWN)
        await players.remove_unused(db, named)
        return done


async def recent(store: Store, server_id: int) -> list[Import]:
    return await imports.applied(store.reader, server_id, limit=25)


async def applied(db: Db, server_id: int, import_id: int) -> Import:
    record = await imports.find(db, server_id, import_id)
    if not record or record.state != "applied":
        raise UserError("import.already_undone")
    return record


async def _previewed(db: Db, server_id: int, import_id: int) -> Import:
    record = await imports.find(db, server_id, import_id)
    if not record or record.state != "preview":
        raise UserError(f"import.already_{record.state}" if record else "import.expired")
    return record


async def _add_matches(
    db: Db, ladder: Ladder, staged: Import, now: datetime, progress: Progress
) -> None:
    ids = await _enrol_players(db, ladder.server_id, staged.id)
    done = 0
    async for rows in imports.staged(db, staged.id, "matches"):
        new = [
            matches.NewMatch(played_at, written_at, *ids[one], *ids[two], *result)
            for played_at, written_at, one, two, *result in rows
        ]
        await matches.add(db, ladder, new, State.SETTLED, now, import_id=staged.id)
        done += len(new)
        progress(done, staged.matches)


async def _enrol_players(db: Db, server_id: int, import_id: int) -> list[tuple[int, int]]:
    known = await players.identities(db, server_id)
    ids = []
    async for rows in imports.staged(db, import_id, "players"):
        for entrant in map(Entrant._make, rows):
            identity = recognising.identity(entrant)
            if identity not in known:
                player_id = await players.add(db, server_id, entrant.name, entrant.account)
                known[identity] = player_id, player_id
            ids.append(known[identity])
    return ids


async def _adopt_seasons(db: Db, ladder: Ladder, staged: Import) -> Rules | None:
    """Returns the rules that the file's replaced, if it brought any."""
    if not staged.seasons:
        return None
    if not await import_plan.is_blank(db, ladder):
        raise UserError("import.expired")
    first = await seasons.current(db, ladder.id)
    await seasons.set_rules(db, first.id, Rules(**staged.seasons[0]["rules"]))
    for season in staged.seasons[1:]:
        start = datetime.fromisoformat(season["started_at"])
        await seasons.add(db, ladder.id, season["name"], Rules(**season["rules"]), start)
    return first.rules


async def _drop_seasons(db: Db, applied: Import) -> None:
    if applied.rules_before:
        first, *later = await seasons.of_ladder(db, applied.ladder_id)
        await seasons.set_rules(db, first.id, applied.rules_before)
        for season in later[: len(applied.seasons) - 1]:
            await seasons.remove(db, season.id)


async def _conclude(
    db: Db, request: Request, action: str, ladder: Ladder, record: Import, since: datetime
) -> Done:
    # Any other preview was worked out against a history that has just changed.
    await imports.drop_previews(db, request.server_id)
    moved = await replay(db, ladder, since, request.now)
    await world.schedule(db, ladder, request.now)
    await audit.record(db, request, action, subject=ladder.name, after={"matches": record.matches})
    return Done(record.matches, moved)
