"""Carrying out a planned import, all or nothing, and taking one back."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from datetime import datetime, timedelta

from bot.errors import UserError
from bot.files.entries import Entrant
from bot.league import audit
from bot.league.ladders import ladders, season_dates
from bot.league.matches import correcting, receipts, twins
from bot.league.request import Request
from bot.league.standings import world
from bot.league.standings.replay import Moved, replay
from bot.league.transfer import exact_copies, import_plan
from bot.league.transfer.import_plan import ADDED, Plan, Reading, StagedRow
from bot.league.transfer.lookalikes import Acquaintance, SameDayTwins
from bot.league.transfer.row_verdicts import Verdict
from bot.store.jobs import jobs
from bot.store.jobs.records import Task
from bot.store.ladders import ladders as ladder_store
from bot.store.ladders import seasons, servers
from bot.store.ladders.records import Ladder
from bot.store.matches import editions, imports, matches
from bot.store.matches.imports import Import as Import
from bot.store.matches.records import State, StoredMatch
from bot.store.players import players
from bot.store.sqlite.db import DAWN, DUSK, Db, from_micros
from bot.store.sqlite.store import Store
from bot.text.i18n import Note
from ratings.park import Rules

PREVIEW_LASTS = timedelta(hours=24)

# Called with the matches stored so far, and their total.
Progress = Callable[[int, int], object]


@dataclass(frozen=True, slots=True)
class Done:
    matches: int
    corrected: int
    moved: Moved


async def stage(store: Store, ladder: Ladder, plan: Plan, now: datetime) -> int:
    """Keep a plan until it is applied or expires. Returns the import's id."""
    ladders.require_active(ladder)
    async with store.write() as db:
        if plan.after_imports != await imports.applied_ids(db, ladder.server_id):
            raise UserError("import.expired")
        import_id = await imports.add(
            db,
            ladder.id,
            plan.new_matches,
            plan.known_matches,
            plan.first,
            plan.seasons,
            plan.seen_number,
        )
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
    store: Store,
    request: Request,
    import_id: int,
    reading: Reading = "shown",
    progress: Progress = lambda done, total: None,
) -> Done:
    async with store.write() as db:
        staged = await _previewed(db, request.server_id, import_id)
        ladder = await ladder_store.get(db, staged.ladder_id)
        ladders.require_active(ladder)
        rules_before = await _adopt_seasons(db, ladder, staged)
        writer = _Writer(db, request, ladder, staged)
        await writer.write(reading, progress)
        record = replace(
            staged,
            matches=writer.added,
            corrected=writer.corrected,
            applied_at=request.now,
            rules_before=rules_before,
        )
        await imports.mark_applied(db, record)
        return await _conclude(db, request, "import", ladder, record, writer.since)


async def undo(store: Store, request: Request, import_id: int) -> Done:
    async with store.write() as db:
        record = await applied(db, request.server_id, import_id)
        ladder = await ladder_store.get(db, record.ladder_id)
        named = await imports.take_back(db, record)
        for match_id in await editions.replaced_by(db, record.id):
            match = await matches.get(db, match_id)
            named |= {match.player1, match.player2}
            await editions.bring_back(db, match_id, record.id)
            await _note_change(db, request, "import_revert", match)
        await twins.release(db, request.server_id, request.now)
        await _drop_seasons(db, record)
        # From the very beginning, since staff may have backdated one of its matches.
        done = await _conclude(db, request, "import_undo", ladder, record, DAWN)
        await players.remove_unused(db, named)
        return done


async def undo_warnings(db: Db, record: Import) -> list[Note]:
    known = await seasons.of_ladder(db, record.ladder_id)
    # The seasons that the file itself brought go with it.
    brought = len(record.seasons) - 1 if record.rules_before else 0
    closed = [s for s in known[brought:] if s.closed and await imports.touches(db, record.id, s)]
    return season_dates.warnings(closed)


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


class _Writer:
    """Turns a preview's rows into matches."""

    def __init__(self, db: Db, request: Request, ladder: Ladder, staged: Import) -> None:
        self._db, self._request, self._ladder, self._staged = db, request, ladder, staged
        self.added = self.corrected = 0
        self.since = DUSK

    async def write(self, reading: Reading, progress: Progress) -> None:
        db, staged = self._db, self._staged
        if staged.seen_number is None:
            raise UserError("import.expired")
        self._known = await players.identities(db, self._ladder.server_id)
        batches = imports.staged(db, staged.id, "players")
        self._entrants = [Entrant(*row) async for batch in batches for row in batch]
        self._ids: dict[int, tuple[int, int]] = {}
        late = await self._reported_since(staged.seen_number)
        async for batch in imports.staged(db, staged.id, "matches"):
            rows = [StagedRow(*row) for row in batch]
            added = [row for row in rows if row.verdict in ADDED[reading]]
            if late and any(self._has_twin(row, late) for row in added):
                raise UserError("import.expired")
            await self._add(added)
            for row in rows:
                if row.match_id and row.verdict not in {*ADDED[reading], Verdict.TWIN}:
                    await self._correct(row.match_id, row)
            progress(self.added, max(self.added, staged.matches))

    async def _reported_since(self, seen_number: int) -> SameDayTwins | None:
        """The preview knew nothing of these, so one of them may be among its rows."""
        if not (held := await imports.held(self._db, self._ladder, seen_number)):
            return None
        server = await servers.get(self._db, self._ladder.server_id)
        return SameDayTwins(held, server, await Acquaintance.load(self._db, server.id), set())

    def _has_twin(self, row: StagedRow, late: SameDayTwins) -> bool:
        pair = self._entrants[row.player1], self._entrants[row.player2]
        return bool(late.take(from_micros(row.played_at), *pair, row.score1, row.score2))

    async def _add(self, rows: list[StagedRow]) -> None:
        if rows:
            new = await self._as_matches(rows)
            now, import_id = self._request.now, self._staged.id
            await matches.add(self._db, self._ladder, new, State.SETTLED, now, import_id=import_id)
            self.added += len(new)

    async def _correct(self, match_id: int, row: StagedRow) -> None:
        before = await matches.get(self._db, match_id)
        [new] = await self._as_matches([row])
        await matches.replace(self._db, match_id, new, self._staged.id)
        await _note_change(self._db, self._request, "import_edit", before)
        self.since = min(self.since, before.played_at)
        self.corrected += 1

    async def _as_matches(self, oldest_first: list[StagedRow]) -> list[matches.NewMatch]:
        self.since = min(self.since, from_micros(oldest_first[0].played_at))
        named = {position for row in oldest_first for position in (row.player1, row.player2)}
        for position in sorted(named - self._ids.keys()):
            self._ids[position] = await self._enrol(self._entrants[position])
        return [
            matches.NewMatch(
                row.played_at,
                row.written_at,
                *self._ids[row.player1],
                *self._ids[row.player2],
                row.score1,
                row.score2,
                row.first_to,
            )
            for row in oldest_first
        ]

    async def _enrol(self, entrant: Entrant) -> tuple[int, int]:
        if known := self._known.get(exact_copies.identity(entrant)):
            return known
        player_id = await players.add(
            self._db, self._ladder.server_id, entrant.name, entrant.account
        )
        return player_id, player_id


async def _note_change(db: Db, request: Request, action: str, before: StoredMatch) -> None:
    await receipts.mark_outdated(db, before, request.now, by_staff=True)
    await correcting.record(db, request, action, before, before.number, None)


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
        brought = later[: len(applied.seasons) - 1]
        # Staff can only have changed the rules of the last of them, and their change stands.
        last = [first, *brought][-1]
        untouched = last.rules == Rules(**applied.seasons[-1]["rules"])
        await seasons.set_rules(db, first.id, applied.rules_before if untouched else last.rules)
        if last.idle_days is not None:
            await seasons.set_idle_days(db, first.id, last.idle_days)
        for season in brought:
            await seasons.remove(db, season.id)


async def _conclude(
    db: Db, request: Request, action: str, ladder: Ladder, record: Import, since: datetime
) -> Done:
    # Any other preview was worked out against a history that has just changed.
    await imports.drop_previews(db, request.server_id)
    moved = await replay(db, ladder, since, request.now)
    await world.schedule(db, ladder, request.now)
    after = {"matches": record.matches} | (
        {"corrected": record.corrected} if record.corrected else {}
    )
    await audit.record(db, request, action, subject=ladder.name, after=after)
    return Done(record.matches, record.corrected, moved)
