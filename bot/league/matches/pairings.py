"""Recording the result of two players whom the queue paired, and announcing their pairing."""

from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.league.matches import receipts
from bot.league.matches.receipts import Receipt
from bot.store.jobs import jobs
from bot.store.jobs.records import Task
from bot.store.ladders import ladders
from bot.store.matches import matches, pairings
from bot.store.matches.pairings import Pairing as Pairing
from bot.store.matches.pairings import PairingPost as PairingPost
from bot.store.matches.records import StoredMatch
from bot.store.sqlite.db import Db
from bot.store.sqlite.store import Store

# Long enough for a race to 100. The pairing's own form has no such limit.
_FILLED_BY_REPORTS_FOR = timedelta(hours=6)


@dataclass(frozen=True, slots=True)
class Announcement:
    """A queue pairing with its result, if any, and the messages that show it."""

    pairing: Pairing
    result: Receipt | None
    posts: list[PairingPost]


async def result_of(db: Db, pairing: Pairing | None) -> StoredMatch | None:
    """Fetch the match played by two whom the matchmaking queue paired, unless taken back."""
    match = await matches.by_id(db, pairing.match_id) if pairing and pairing.match_id else None
    return match if match and not match.state.taken_back else None


async def fill(db: Db, match: StoredMatch, pairing: Pairing | None, now: datetime) -> None:
    """Record a new match as the result of its players' matchmaking pairing, if that has none."""
    since = now - _FILLED_BY_REPORTS_FOR
    pairing = pairing or await pairings.latest(
        db, match.ladder_id, match.player1, match.player2, since
    )
    if pairing and not await result_of(db, pairing):
        await pairings.set_match(db, pairing.id, match.id)
        await jobs.schedule(db, Task.POST_PAIRING, pairing.id, match.server_id, now)


async def announcement(store: Store, server_id: int, pairing_id: int) -> Announcement | None:
    """Gather what is needed to post or edit the news of a matchmaking pairing. None if gone."""
    db = store.reader
    if not (pairing := await pairings.find(db, server_id, pairing_id)):
        return None
    receipt = None
    if match := await result_of(db, pairing):
        receipt = await receipts.make(db, await ladders.get(db, match.ladder_id), match.number)
    return Announcement(pairing, receipt, await pairings.posts(db, pairing_id))


async def note_posted(store: Store, pairing: Pairing, post: PairingPost) -> None:
    """Remember the message that announced a pairing in a channel."""
    async with store.write() as db:
        await pairings.note_posted(db, pairing.id, post)
