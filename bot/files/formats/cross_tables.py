"""Cross tables (星取表): a row and a column for each player, so that a match has two cells."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import combinations, islice, product

from bot.errors import UserError
from bot.files.entries import LeftOut
from bot.files.formats.grids import MAX_COLUMNS, MAX_TITLE_ROWS, Grid, Row, filled
from bot.files.limits import MAX_NAME_LENGTH, excerpt
from bot.files.records import Record, Source
from bot.files.unplayed import is_unfinished
from bot.notes import Note
from bot.text.dates import readings
from bot.text.names import name_key

_MOST_ROWS = 5000
_LABEL_COLUMNS = 3
_DIAGONAL = re.compile(r"[\W_ーx]*|n/?a|0 ?- ?0")
_WON, _LOST, _DRAWN = "○〇◯◎w勝", "●×✕l負敗", "△d分"
_MARK = f"[{_WON}{_LOST}{_DRAWN}]"
_SCORED = re.compile(
    rf"(?P<before>{_MARK})? ?\(?(?P<own>\d{{1,3}}) ?(?:[-:ー−–―‐対]|(?P<between>{_MARK})) ?"
    rf"(?P<other>\d{{1,3}})\)? ?(?P<after>{_MARK})?"
)
_LONE_NUMBER = re.compile(r"\d{1,3}|0?[.,]5|1[/⁄]2")


@dataclass(frozen=True, slots=True)
class _Player:
    """A player's row, and the column in which others have their results against them."""

    name: str
    line: int
    cells: list[str]
    column: int

    def against(self, other: "_Player") -> str:
        return name_key(self.cells[other.column][:80]) if other.column < len(self.cells) else ""


def cross_table_source(grid: Grid) -> Source | None:
    """Open a sheet of one or more cross tables. None if it begins with no such table."""
    if not any(_tables(_top(grid, MAX_TITLE_ROWS))):
        return None
    rows = _top(grid, _MOST_ROWS + 1)
    if len(rows) > _MOST_ROWS:
        raise UserError("sheet.long_cross_table", limit=_MOST_ROWS)
    records: list[Record | LeftOut] = []
    notices, date, unread = [], "", 0
    for start, players in _tables(rows):
        titles = (cell for _, cells in rows[unread : start + 1] for cell in cells)
        date, unread = next(filter(readings, titles), date), start + 1 + len(players)
        if is_double := _is_home_and_away(players):
            notices = [Note("sheet.notice.home_and_away")]
        for one, two in combinations(players, 2):
            records += _matches(one, two, date, is_double)
    return Source(lambda: iter(records), "cross_table", notices=notices)


def _top(grid: Grid, count: int) -> list[Row]:
    return [(line, cells[:MAX_COLUMNS]) for line, cells in islice(filled(grid()), count)]


def _tables(rows: list[Row]) -> Iterator[tuple[int, list[_Player]]]:
    """Find each table: the position of its header among `rows`, and its players."""
    start = 0
    while start < len(rows):
        (_, header), below = rows[start], rows[start + 1 : start + 1 + MAX_COLUMNS]
        headings = {_key(cell): index for index, cell in reversed(list(enumerate(header)))}
        tries = (_players(headings, below, label) for label in range(_LABEL_COLUMNS))
        if players := next(filter(None, tries), None):
            yield start, players
        start += 1 + len(players or ())


def _players(headings: dict[str, int], below: list[Row], label: int) -> list[_Player]:
    """Match rows to columns, by the name in column `label` or by counting from 1."""
    players: list[_Player] = []
    for number, (line, cells) in enumerate(below, 1):
        name = cells[label] if label < len(cells) else ""
        column = headings.get(_key(name), -1)
        if column <= label:
            column = headings.get(str(number), -1)
        is_name = name.strip() and name.strip(" .") != str(number)
        if not is_name or column <= label or any(it.column == column for it in players):
            break
        player = _Player(name, line, cells, column)
        if not _DIAGONAL.fullmatch(player.against(player)):
            break
        players.append(player)
    has_results = any(one.against(two) for one, two in product(players, players) if one is not two)
    return players if has_results else []


def _key(cell: str) -> str:
    return name_key(cell[:MAX_NAME_LENGTH])


def _is_home_and_away(players: list[_Player]) -> bool:
    """Tell whether most pairs' two cells hold different matches."""
    both = [
        (_as_score(one.against(two)), _as_score(two.against(one)))
        for one, two in combinations(players, 2)
    ]
    agreeing = [own == other[::-1] for own, other in both if own and other]
    return len(agreeing) >= 3 and sum(agreeing) < len(agreeing) / 2


def _matches(one: _Player, two: _Player, date: str, is_double: bool) -> list[Record | LeftOut]:
    own, other = one.against(two), two.against(one)
    if _LONE_NUMBER.fullmatch(own) and _LONE_NUMBER.fullmatch(other):
        return [Record(date, "", one.name, two.name, own, other, line=one.line)]
    sides = [(one, two, own), (two, one, other)]
    told = [side for side in sides if side[-1] and not is_unfinished(side[-1])]
    records = [
        Record(date, "", it.name, rival.name, score=_plain(cell), line=it.line)
        for it, rival, cell in told
    ]
    if len(told) == 2 and not is_double and _disagree(own, other):
        cells = {"first": excerpt(own), "second": excerpt(other)}
        cause = UserError("sheet.row.cells", one=excerpt(one.name), two=excerpt(two.name), **cells)
        return [LeftOut(one.line, cause, bad=True)]
    # Of a mark and a score, the score says more.
    records.sort(key=lambda record: not _as_score(record.score))
    return list(records if is_double else records[:1])


def _disagree(own: str, other: str) -> bool:
    first, second = _as_score(own), _as_score(other)
    if first and second:
        return first != second[::-1]
    leads = _lead(own), _lead(other)
    return None not in leads and sum(lead or 0 for lead in leads) != 0


def _lead(cell: str) -> int | None:
    """Give 1 for a win, -1 for a loss and 0 for a draw."""
    if score := _as_score(cell):
        own, other = score
        return (own > other) - (own < other)
    return {"win": 1, "loss": -1, "draw": 0}.get(_plain(cell))


def _as_score(cell: str) -> tuple[int, int] | None:
    """Read a cell from its row's side. With a mark, the winner's games may stand first in both."""
    if not (found := _SCORED.fullmatch(cell)):
        return None
    own, other = int(found["own"]), int(found["other"])
    mark = found["before"] or found["between"] or found["after"] or _DRAWN[0]
    is_turned = (mark in _WON and own < other) or (mark in _LOST and own > other)
    return (other, own) if is_turned else (own, other)


def _plain(cell: str) -> str:
    if score := _as_score(cell):
        return "{}-{}".format(*score)
    for marks, word in ((_WON, "win"), (_LOST, "loss"), (_DRAWN, "draw")):
        if cell == word or (len(cell) == 1 and cell in marks):
            return word
    return cell
