"""What players have won: for their cards, and for the weekly post."""

from dataclasses import dataclass
from datetime import datetime

from bot.store.events import events, participants
from bot.store.events.records import Event, Finish
from bot.store.ladders.records import Ladder
from bot.store.sqlite.db import Db


@dataclass(frozen=True, slots=True)
class Honour:
    """A player's placing in a finished event."""

    event: Event
    finish: Finish


async def of_player(db: Db, ladder: Ladder, player_id: int) -> list[Honour]:
    """List a player's placings in a ladder's events, the latest first."""
    finishes = await participants.finishes_of_player(db, ladder.server_id, player_id)
    held = await events.by_ids(db, {finish.event_id for finish in finishes})
    honours = (Honour(held[finish.event_id], finish) for finish in finishes)
    return [honour for honour in honours if honour.event.ladder_id == ladder.id]


async def titles_between(db: Db, ladder: Ladder, start: datetime, end: datetime) -> list[Honour]:
    """List the winners of the events that finished after `start` and up to `end`."""
    held = {event.id: event for event in await events.finished_between(db, ladder.id, start, end)}
    firsts = await participants.finishes(db, held, worst_place=1)
    return [Honour(held[finish.event_id], finish) for finish in firsts if finish.is_title]
