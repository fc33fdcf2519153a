"""Which players of linked servers are one person."""

from collections import defaultdict
from collections.abc import Iterable

from bot.store.ladders.links import Person


class People:
    """Groups the players of linked servers into people (union-find).

    Players with one Discord account start as one person. Imported names are joined when they turn
    out to share a match.
    """

    def __init__(self, players: Iterable[Person], names: Iterable[tuple[int, str]]) -> None:
        oldest: dict[int | str, int] = {}
        self._parent: dict[int, int] = {}
        self._members: set[int] = set()
        self.erased: set[int] = set()
        for player_id, identity, erased in players:
            self._parent[player_id] = oldest.setdefault(identity, player_id)
            if erased:
                self.erased.add(player_id)
            elif isinstance(identity, int) and identity > 0:
                self._members.add(player_id)
        self.account = dict(self._parent)
        self.names: defaultdict[int, set[str]] = defaultdict(set)
        for player_id, key in names:
            self.names[self.account[player_id]].add(key)

    def listed_as(self, player_id: int) -> int:
        """Give a person's listed id: their oldest as a member, or else their oldest."""
        while (parent := self._parent[player_id]) != player_id:
            player_id = parent
        return player_id

    def join(self, one: int, two: int) -> None:
        """Take two players as one person, unless they are two accounts or either is anonymous."""
        pair = {self.listed_as(one), self.listed_as(two)}
        if len(pair) == 2 and not pair <= self._members and pair.isdisjoint(self.erased):
            kept, joined = sorted(pair, key=lambda each: (each not in self._members, each))
            self._parent[joined] = kept

    def aliases(self) -> dict[int, int]:
        """Map each player who is listed under another id to that id."""
        return {own: self.listed_as(own) for own, parent in self._parent.items() if own != parent}
