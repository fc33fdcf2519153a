"""Events' names. No two of a server's are alike, since files tell events apart by name."""

import re

from bot.errors import UserError
from bot.league.events import choosing
from bot.store.events import events
from bot.store.events.records import Event
from bot.store.sqlite.db import Db
from bot.text.names import name_key

# As in "Weekly #12", 第12回 or "Cup 2", but not a year, a date, a time or ft10.
_EDITION_NUMBER = re.compile(r"(?<=[#＃])\d{1,4}|(?<=第)\d{1,4}(?=回)|(?<= )\d{1,3}$")


async def free_name(db: Db, server_id: int, typed: str, own_id: int | None = None) -> str:
    """Tidy a typed name, and number it if a past event had it. An open event's is refused."""
    name = "".join(filter(str.isprintable, " ".join(typed.split())))
    if not name:
        raise UserError("error.blank_name")
    taken = await _taken(db, server_id, own_id)
    while namesake := taken.get(name_key(name)):
        if namesake.stage in choosing.OPEN:
            raise UserError("event.name_taken", name=name)
        name = _following(name)
    return name


async def next_free_name(db: Db, server_id: int, name: str, own_id: int | None = None) -> str:
    """Count on from an event's name until no other has it."""
    taken = await _taken(db, server_id, own_id)
    while name_key(name) in taken:
        name = _following(name)
    return name


def _following(name: str) -> str:
    if not (number := _EDITION_NUMBER.search(name)):
        return f"{name} 2"
    next_number = str(int(number[0]) + 1).zfill(len(number[0]))
    return name[: number.start()] + next_number + name[number.end() :]


async def _taken(db: Db, server_id: int, own_id: int | None) -> dict[str, Event]:
    """Map the names in use to their events. One cancelled before it began gives its name back."""
    held = await events.of_server(db, server_id, choosing.ANY)
    return {
        name_key(event.name): event
        for event in held
        if event.id != own_id and (event.started_at or event.stage != "cancelled")
    }
