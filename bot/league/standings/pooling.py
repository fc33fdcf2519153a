"""The matches of linked ladders as one history."""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from datetime import datetime, timedelta

from bot.store.ladders import links
from bot.store.matches import timeline
from bot.store.sqlite.db import Db
from ratings import Match

REPORTED_TWICE_WITHIN = timedelta(minutes=30)

# A match as one of its players saw it: who, their score, the other score.
_View = tuple[int, int, int]


@dataclass(slots=True)
class _Counted:
    match: Match[int]
    ladders: set[int]


class _Recent:
    """Counted matches that may still be reported again, oldest first."""

    def __init__(self) -> None:
        self._in_order: deque[_Counted] = deque()
        self._by_view: dict[_View, list[_Counted]] = {}

    def add(self, counted: _Counted) -> None:
        self._in_order.append(counted)
        for view in _views(counted.match):
            self._by_view.setdefault(view, []).append(counted)

    def forget_before(self, moment: datetime) -> None:
        while self._in_order and self._in_order[0].match.played_at < moment:
            for view in _views(self._in_order.popleft().match):
                del self._by_view[view][0]
                if not self._by_view[view]:
                    del self._by_view[view]

    def like(self, match: Match[int]) -> Iterator[_Counted]:
        for view in _views(match):
            yield from self._by_view.get(view, ())


async def results(db: Db, pool_id: int) -> list[Match[int]]:
    """List a pool's matches, oldest first.

    A person appears as the oldest of their player ids, and a match reported twice once.
    """
    oldest: dict[int | str, int] = {}
    person: dict[int, int] = {}
    erased = set()
    for player_id, identity, is_erased in await links.people(db, pool_id):
        person[player_id] = oldest.setdefault(identity, player_id)
        if is_erased:
            erased.add(player_id)
    reports = [
        _Counted(m._replace(player1=person[m.player1], player2=person[m.player2]), {link.ladder_id})
        for link in await links.of_pool(db, pool_id)
        for m in await timeline.results(db, link.ladder_id)
    ]
    reports.sort(key=lambda report: report.match.played_at)
    return list(_once_each(reports, erased))


def _once_each(reports: list[_Counted], erased: set[int]) -> Iterator[Match[int]]:
    recent = _Recent()
    for report in reports:
        match = report.match
        recent.forget_before(match.played_at - REPORTED_TWICE_WITHIN)
        twins = (
            earlier
            for earlier in recent.like(match)
            if report.ladders.isdisjoint(earlier.ladders)
            and _same_pair(earlier.match, match, erased)
        )
        if twin := next(twins, None):
            twin.ladders |= report.ladders
        else:
            recent.add(report)
            yield match


def _views(match: Match[int]) -> tuple[_View, _View]:
    return (match.player1, match.score1, match.score2), (match.player2, match.score2, match.score1)


def _same_pair(first: Match[int], second: Match[int], erased: set[int]) -> bool:
    """Tell whether two matches may have the same players.

    Someone erased in one server may be anyone in another.
    """
    strangers = {first.player1, first.player2} ^ {second.player1, second.player2}
    return not strangers or not strangers.isdisjoint(erased)
