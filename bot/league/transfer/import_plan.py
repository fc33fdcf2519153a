"""Working out, in the worker, what a file would add to a ladder."""

import json
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any, Literal, NamedTuple

from pydantic import AwareDatetime, BaseModel, Field, TypeAdapter, ValidationError

from bot.errors import UserError
from bot.files.entries import Entrant, Entry, Sheet
from bot.league.ladders import rules, season_dates
from bot.league.transfer.import_findings import Finding, findings
from bot.league.transfer.lookalikes import Acquaintance
from bot.league.transfer.row_verdicts import Row, Verdict, compare
from bot.store.ladders import seasons, servers
from bot.store.ladders.records import Ladder, Season, Server
from bot.store.matches import imports, timeline
from bot.store.sqlite.db import BATCH, DAWN, Db, to_micros
from ratings.park import DEFAULT_RULES, Rules

# Staff take the preview as it is shown, or say what its doubtful rows are.
Reading = Literal["shown", "new", "corrections"]
ADDED = {
    "shown": {Verdict.NEW, Verdict.REMATCH},
    "new": {Verdict.NEW, Verdict.REMATCH, Verdict.TWIN, Verdict.CORRECTION},
    "corrections": {Verdict.NEW},
}


class StagedRow(NamedTuple):
    """Times are in microseconds, and the players are positions in the plan's list of them."""

    played_at: int
    written_at: int
    player1: int
    player2: int
    score1: int
    score2: int
    first_to: int
    verdict: int
    match_id: int | None


@dataclass(frozen=True, slots=True)
class Plan:
    """The rows travel as JSON batches, so that the bot never has to unpack them all at once."""

    verdicts: Counter[Verdict]
    first: datetime
    last: datetime
    new_players: int
    known_players: int
    accounts: int
    seasons: list[dict[str, Any]]
    findings: list[Finding]
    after_imports: list[int]
    seen_number: int
    player_batches: list[str]
    match_batches: list[str]

    @property
    def new_matches(self) -> int:
        return self.added("shown")

    @property
    def known_matches(self) -> int:
        return self.verdicts[Verdict.KNOWN] + self.verdicts[Verdict.TWIN]

    @property
    def corrections(self) -> int:
        return self.corrected("shown")

    def added(self, reading: Reading) -> int:
        return sum(self.verdicts[verdict] for verdict in ADDED[reading])

    def corrected(self, reading: Reading) -> int:
        replacing = {Verdict.CORRECTION, Verdict.REMATCH} - ADDED[reading]
        return sum(self.verdicts[verdict] for verdict in replacing)

    def changes_anything(self, reading: Reading) -> bool:
        return bool(self.added(reading) or self.corrected(reading))


class _SeasonSetup(BaseModel):
    name: str | None = Field(max_length=100)
    started_at: AwareDatetime
    rules: Rules


def describe_seasons(known: Sequence[Season]) -> str | None:
    """What an export needs, beside its matches, to give the same ratings elsewhere."""
    if len(known) == 1 and known[0].rules == DEFAULT_RULES:
        return None
    return json.dumps([_describe(season) for season in known], ensure_ascii=False)


async def plan(db: Db, ladder: Ladder, sheet: Sheet, now: datetime) -> Plan:
    server = await servers.get(db, ladder.server_id)
    known_seasons = await seasons.of_ladder(db, ladder.id)
    people = await Acquaintance.load(db, server.id)
    comparison = await compare(db, server, ladder, sheet.entries, people)
    rows = [row for row in comparison.rows if row.verdict is not Verdict.KNOWN]
    _place_untimed(rows, known_seasons, server)
    rows.sort(key=lambda row: row.entry.played_at)
    staged = {entrant: index for index, entrant in enumerate(_entrants(r.entry for r in rows))}
    written = [row.entry for row in rows if row.verdict is not Verdict.TWIN]
    needed = _entrants(written)
    newcomers = [entrant for entrant in needed if not people.counts_as(entrant)]
    return Plan(
        verdicts=Counter(row.verdict for row in comparison.rows),
        first=min(entry.played_at for entry in written or sheet.entries),
        last=max(entry.played_at for entry in written or sheet.entries),
        new_players=len(newcomers),
        known_players=sum(bool(people.counts_as(each)) for each in _entrants(sheet.entries)),
        accounts=sum(entrant.account is not None for entrant in needed),
        seasons=_read_seasons(sheet.setup, now) if await is_blank(db, ladder) else [],
        findings=await findings(db, server, known_seasons, comparison, newcomers, people),
        after_imports=await imports.applied_ids(db, server.id),
        seen_number=await servers.last_match_number(db, server.id),
        player_batches=_batches(list(staged)),
        match_batches=[
            json.dumps([_staged(row, staged) for row in rows[first : first + BATCH]])
            for first in range(0, len(rows), BATCH)
        ],
    )


async def is_blank(db: Db, ladder: Ladder) -> bool:
    """Only a ladder with no history takes on a file's seasons and rules."""
    history = await timeline.span(db, ladder.id)
    return not history and len(await seasons.of_ladder(db, ladder.id)) == 1


def _place_untimed(rows: list[Row], known_seasons: list[Season], server: Server) -> None:
    """Settle when each row that has only a day counts as played."""
    opening_days = {server.day_of(season.started_at) for season in known_seasons[1:]}
    for row in rows:
        if row.entry.timed or not (opening_days or row.match):
            continue
        day = server.day_of(row.entry.played_at)
        corrected = row.match if row.verdict is Verdict.CORRECTION else None
        if corrected and server.day_of(corrected.played_at) == day:
            row.entry = row.entry._replace(played_at=corrected.played_at)
        elif day in opening_days:
            placed = season_dates.placed_in_day(row.entry.played_at, known_seasons, server)
            row.entry = row.entry._replace(played_at=placed)


def _entrants(entries: Iterable[Entry]) -> list[Entrant]:
    return list(dict.fromkeys(p for entry in entries for p in (entry.player1, entry.player2)))


def _staged(row: Row, index: dict[Entrant, int]) -> StagedRow:
    entry = row.entry
    return StagedRow(
        to_micros(entry.played_at),
        to_micros(entry.written_at),
        index[entry.player1],
        index[entry.player2],
        entry.score1,
        entry.score2,
        entry.first_to,
        row.verdict,
        row.match.id if row.match else None,
    )


def _batches(entrants: list[Entrant]) -> list[str]:
    return [json.dumps(entrants[first : first + BATCH]) for first in range(0, len(entrants), BATCH)]


def _describe(season: Season | _SeasonSetup) -> dict[str, Any]:
    started_at = season.started_at.isoformat()
    return {"name": season.name, "started_at": started_at, "rules": asdict(season.rules)}


def _read_seasons(setup: str | None, now: datetime) -> list[dict[str, Any]]:
    try:
        found = TypeAdapter(list[_SeasonSetup]).validate_json(setup or "[]")
    except ValidationError:
        raise UserError("import.bad_setup") from None
    starts = [season.started_at for season in found]
    if starts and (
        starts != sorted(set(starts))
        or starts[0] != DAWN
        or starts[-1] > now + timedelta(minutes=1)
    ):
        raise UserError("import.bad_setup")
    for season in found:
        rules.check(season.rules)
    return [_describe(season) for season in found]
