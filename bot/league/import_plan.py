"""Working out, in the worker, what a file would add to a ladder."""

import json
from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import datetime, timedelta
from typing import Any

from pydantic import AwareDatetime, BaseModel, Field, TypeAdapter, ValidationError

from bot.entries import Entrant, Entry, Sheet
from bot.errors import UserError
from bot.league import rules
from bot.league.recognising import identity, new_entries
from bot.models import Ladder, Season
from bot.store import Db, imports, players, seasons, timeline
from bot.store.db import BATCH, DAWN, to_micros
from ratings.park import DEFAULT_RULES, Rules


@dataclass(frozen=True, slots=True)
class Plan:
    """The rows travel as JSON batches, so that the bot never has to unpack them all at once."""

    new_matches: int
    known_matches: int
    first: datetime
    last: datetime
    new_players: int
    known_players: int
    accounts: int
    seasons: list[dict[str, Any]]
    after_imports: list[int]
    player_batches: list[str]
    match_batches: list[str]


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
    known = await players.identities(db, ladder.server_id)
    new = await new_entries(db, ladder, sheet.entries, known)
    new.sort(key=lambda entry: entry.played_at)
    named = _entrants(sheet.entries)
    needed = {entrant: index for index, entrant in enumerate(_entrants(new))}
    dated = new or sheet.entries
    return Plan(
        new_matches=len(new),
        known_matches=len(sheet.entries) - len(new),
        first=min(entry.played_at for entry in dated),
        last=max(entry.played_at for entry in dated),
        new_players=sum(identity(entrant) not in known for entrant in needed),
        known_players=sum(identity(entrant) in known for entrant in named),
        accounts=sum(entrant.account is not None for entrant in needed),
        seasons=_read_seasons(sheet.setup, now) if await is_blank(db, ladder) else [],
        after_imports=await imports.applied_ids(db, ladder.server_id),
        player_batches=_batches(list(needed)),
        match_batches=[
            json.dumps([_row(entry, needed) for entry in new[first : first + BATCH]])
            for first in range(0, len(new), BATCH)
        ],
    )


async def is_blank(db: Db, ladder: Ladder) -> bool:
    """Only a ladder with no history takes on a file's seasons and rules."""
    history = await timeline.span(db, ladder.id)
    return not history and len(await seasons.of_ladder(db, ladder.id)) == 1


def _entrants(entries: list[Entry]) -> list[Entrant]:
    return list(dict.fromkeys(p for entry in entries for p in (entry.player1, entry.player2)))


def _row(entry: Entry, index: dict[Entrant, int]) -> tuple[int, ...]:
    times = to_micros(entry.played_at), to_micros(entry.written_at)
    result = entry.score1, entry.score2, entry.first_to
    return *times, index[entry.player1], index[entry.player2], *result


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
