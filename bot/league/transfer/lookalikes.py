"""Stored players and matches that a file's names and rows resemble without being equal to them."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Iterable
from datetime import datetime
from itertools import product

from bot.files.entries import Entrant
from bot.league.same_match import dated_key_of, result_key
from bot.league.transfer.exact_copies import identity
from bot.store.ladders.records import Server
from bot.store.matches.editions import Edition
from bot.store.matches.records import State
from bot.store.players import players
from bot.store.players.records import Enrolled
from bot.store.sqlite.db import Db
from bot.text.names import likeness_key

# Bounds the work for a name that many players share.
_MOST_NAMESAKES = 5


class Acquaintance:
    """A server's players, as the names in a file would find them."""

    def __init__(self, known: dict[int | str, Enrolled], by_likeness: dict[str, set[int]]) -> None:
        self.known = known
        self._by_likeness = {key: sorted(it)[:_MOST_NAMESAKES] for key, it in by_likeness.items()}
        self._resembled: dict[Entrant, list[int]] = {}

    @classmethod
    async def load(cls, db: Db, server_id: int) -> "Acquaintance":
        """Read a server's players by identity and by likeness of name."""
        by_likeness = defaultdict(set)
        for spelling in await players.spellings(db, server_id):
            by_likeness[likeness_key(spelling.name)].add(spelling.root)
        return cls(await players.identities(db, server_id), by_likeness)

    def counts_as(self, entrant: Entrant) -> int | None:
        """Find the id of the player whom an entrant is taken for. None for a newcomer."""
        player = self.known.get(identity(entrant))
        return player.root if player else None

    def suppose_tied(self, player_of_account: dict[int, int]) -> dict[int, int]:
        """Take accounts for these imported players. Returns the same mapping by member's id."""
        known = self.known
        moved = {known[it].root: player for it, player in player_of_account.items() if it in known}
        for account, player in player_of_account.items():
            known.setdefault(account, Enrolled(player, player))
        known |= {
            key: Enrolled(it.id, moved[it.root]) for key, it in known.items() if it.root in moved
        }
        return moved

    def resembled(self, entrant: Entrant) -> list[int]:
        """List the players whom an entrant may be, first the one whom they are taken for."""
        if entrant not in self._resembled:
            alike = self._by_likeness.get(likeness_key(entrant.name), ())
            found = filter(None, [self.counts_as(entrant), *alike])
            self._resembled[entrant] = list(dict.fromkeys(found))
        return self._resembled[entrant]


class MatchIndex:
    """Stored matches under some keys. Each is handed out once, by this or any index of `taken`."""

    def __init__(
        self,
        held: Iterable[Edition],
        keys: Callable[[Edition], Iterable[Hashable]],
        taken: set[int],
    ) -> None:
        self._taken = taken
        self._by_key: dict[Hashable, deque[Edition]] = defaultdict(deque)
        for match in held:
            for key in keys(match):
                self._by_key[key].append(match)

    def take(self, keys: Iterable[Hashable]) -> Edition | None:
        """Hand out the first match not yet taken under any of `keys`."""
        for key in keys:
            waiting = self._by_key.get(key)
            while waiting:
                if (match := waiting.popleft()).id not in self._taken:
                    self._taken.add(match.id)
                    return match
        return None


class SameDayTwins:
    """Finds a stored match with a row's score and day, between players who may be the row's."""

    def __init__(
        self, held: Iterable[Edition], server: Server, people: Acquaintance, taken: set[int]
    ) -> None:
        self._server, self._people = server, people
        # A match that staff voided must not come back unasked; a lapsed report is another matter.
        standing = (m for m in held if m.state == State.VOID or not m.state.taken_back)
        self._index = MatchIndex(standing, lambda match: [dated_key_of(match, server)], taken)

    def take(
        self, played_at: datetime, one: Entrant, two: Entrant, score1: int, score2: int
    ) -> Edition | None:
        """Hand out a twin of this result that is not yet taken, if there is one."""
        day = self._server.day_of(played_at)
        pairs = product(self._people.resembled(one), self._people.resembled(two))
        return self._index.take((day, result_key(a, b, score1, score2)) for a, b in pairs)
