"""The events that a file names, and their placings."""

from collections.abc import Sequence
from datetime import datetime

from bot.files.entries import Placed
from bot.store.events import events, participants
from bot.store.ladders.records import Ladder
from bot.store.sqlite.db import Db
from bot.text.names import name_key


async def missing_placings(db: Db, ladder: Ladder, placings: Sequence[Placed]) -> list[Placed]:
    """Keep the placings of events that have none yet. One that was run here has its own."""
    if not placings:
        return []
    held = await events.of_ladder(db, ladder.id)
    firsts = await participants.finishes(db, (event.id for event in held))
    placed = {finish.event_id for finish in firsts}
    settled = {name_key(event.name) for event in held if event.style or event.id in placed}
    return [each for each in placings if name_key(each.event) not in settled]


class EventBook:
    """A ladder's events by name, to which an import adds those that it lacks."""

    def __init__(self, db: Db, ladder: Ladder, ids: dict[str, int], now: datetime) -> None:
        self._db, self._ladder, self._ids, self._now = db, ladder, ids, now
        self.used: set[int] = set()

    @classmethod
    async def load(cls, db: Db, ladder: Ladder, now: datetime) -> "EventBook":
        ids = {name_key(event.name): event.id for event in await events.of_ladder(db, ladder.id)}
        return cls(db, ladder, ids, now)

    async def id_of(self, name: str) -> int:
        if (key := name_key(name)) not in self._ids:
            dates = {"started_at": self._now, "finished_at": self._now}
            self._ids[key] = await events.add(self._db, self._ladder.id, name, "finished", **dates)
        self.used.add(self._ids[key])
        return self._ids[key]
