"""Which season a date falls in, and the warning that is due before a closed one changes."""

from collections.abc import Iterable, Sequence
from datetime import datetime

from bot.notes import Note
from bot.store.ladders.records import Season, Server


def placed_in_day(midnight: datetime, known: Sequence[Season], server: Server) -> datetime:
    """Choose a time for a match that has only a date: midnight, or a season's start that day."""
    day = server.day_of(midnight)
    starts = (season.started_at for season in known if season.started_at > midnight)
    return max((start for start in starts if server.day_of(start) == day), default=midnight)


def closed_holding(known: Sequence[Season], moments: Sequence[datetime]) -> list[Season]:
    """List the closed seasons whose standings a change to matches at `moments` would touch."""
    return [season for season in known if season.closed and any(map(season.holds, moments))]


def warnings(closed: Iterable[Season]) -> list[Note]:
    """Word a warning for each closed season that a change would touch."""
    return [Note("season.changes_closed", name=season.label) for season in closed]
