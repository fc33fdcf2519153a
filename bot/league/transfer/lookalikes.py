"""Finding the stored players and matches that a file's names and rows resemble."""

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


class PlayerLookup:
    """Finds a server's players from the accounts and names in a file, exactly or by likeness."""

    def __init__(self, known: dict[int | str, Enrolled], by_likeness: dict[str, set[int]]) -> None:
        self.known = known
        self._by_likeness = {key: sorted(it)[:_MOST_NAMESAKES] for key, it in by_likeness.items()}
        self._resembled: dict[Entrant, list[int]] = {}

    @classmethod
    async def load(cls, db: Db, server_id: int) -> "PlayerLookup":
        """Read a server's players by identity and by likeness of name."""
        by_likeness = defaultdict(set)
        for spelling in await players.spellings(db, server_id):
            by_likeness[likeness_key(spelling.name)].add(spelling.root)
        return cls(await players.identities(db, server_id), by_likeness)

    def counts_as(self, entrant: Entrant) -> int | None:
        """Find the id of the stored player whom a name or account in a file means. None if new."""
        player = self.known.get(identity(entrant))
        return player.root if player else None

    def assume_tied(self, player_of_account: dict[int, int]) -> dict[int, int]:
        """Treat each account as belonging to an imported player, for lookups only.

        Returns a map from each such account's present player id, if it has one, to the imported
        player's.
        """
        known = self.known
        moved = {known[it].root: player for it, player in player_of_account.items() if it in known}
        for account, player in player_of_account.items():
            known.setdefault(account, Enrolled(player, player))
        known |= {
            key: Enrolled(it.id, moved[it.root]) for key, it in known.items() if it.root in moved
        }
        return moved

    def resembled(self, entrant: Entrant) -> list[int]:
        """List the players whom a name in a file may mean: the exact one, then similar names."""
        if entrant not in self._resembled:
            alike = self._by_likeness.get(likeness_key(entrant.name), ())
            found = filter(None, [self.counts_as(entrant), *alike])
            self._resembled[entrant] = list(dict.fromkeys(found))
        return self._resembled[entrant]


class MatchIndex:
    """Finds the stored match that an imported row repeats, giving each to one row at most.

    Indexes that share the set `taken` never hand out the same match.
    """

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


class SameDayIndex:
    """Finds stored matches with a row's day and score, and the same or similar player names."""

    def __init__(
        self, held: Iterable[Edition], server: Server, people: PlayerLookup, taken: set[int]
    ) -> None:
        self._server, self._people = server, people
        # A match that staff voided must not come back unasked; a lapsed report is another matter.
        standing = (m for m in held if m.state == State.VOID or not m.state.taken_back)
        self._index = MatchIndex(standing, lambda match: [dated_key_of(match, server)], taken)

    def take(
        self, played_at: datetime, one: Entrant, two: Entrant, score1: int, score2: int
    ) -> Edition | None:
        """Hand out a stored match, not yet taken, that this result may duplicate."""
        day = self._server.day_of(played_at)
        pairs = product(self._people.resembled(one), self._people.resembled(two))
        return self._index.take((day, result_key(a, b, score1, score2)) for a, b in pairs)
