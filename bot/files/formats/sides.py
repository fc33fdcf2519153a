"""Which player a table's result is about: a winner named by side, and a lone score's order."""

import re
from collections.abc import Collection, Sequence
from functools import lru_cache

from bot.files.formats.columns import Columns
from bot.files.formats.headers import kind_of, letters_of
from bot.files.reading.results import is_mark
from bot.files.records import RawRow
from bot.text.names import name_key

_NUMBERED = {
    "player1": ("1", "a", "p1", "1p", "player1", "playera", "home", "プレイヤー1"),
    "player2": ("2", "b", "p2", "2p", "player2", "playerb", "away", "プレイヤー2"),
}
# What a header may hold, and the words that then stand for its player.
_NAMED = {
    "white|^白": ("white", "w", "白", "白番"),
    "black|^黒": ("black", "b", "黒", "黒番"),
    "home|ホーム": ("home", "h", "ホーム"),
    "away|アウェ": ("away", "a", "アウェイ", "アウェー"),
    "先[手攻]": ("先手", "先攻"),
    "後[手攻]": ("後手", "後攻"),
}
# A side and how it won: B+R, W+3.5, White wins, 先手勝ち, 黒中押し勝ち.
_SIDE_WON = re.compile(r"(?P<side>[a-z]+?|[黒白]番?|[先後][手攻])(?:\+.*|wins?|won|.*勝[ち利]?)")
_BY_FORFEIT = re.compile(r"\+f(?:orfeit)?$|不戦")
_TWO_NUMBERS = re.compile(r"\d\D+\d")


class Sides:
    """Works out which player a row's winner or score refers to, as when the winner is `White`.

    `results` are a sample of the table's winner and score cells.
    """

    def __init__(self, header: Sequence[str], columns: Columns, results: Collection[str]) -> None:
        self._is_reversed = "score" in columns and columns["player2"] < columns["player1"]
        self._roles = {word: role for role, words in _NUMBERED.items() for word in words}
        one, two = (_words_for(header[columns[role]]) for role in _NUMBERED)
        self._roles |= dict.fromkeys(one - two, "player1") | dict.fromkeys(two - one, "player2")
        # The B of B+R is a colour, and never player B.
        self._titled = {
            word: role
            for role in _NUMBERED
            for word in _side_words(header[columns[role]])
            if self._roles.get(word) == role
        }
        # Beside an L, a W is a win and not White.
        if "l" in map(_word, results):
            self._roles.pop("w", None)

    def settled(self, record: RawRow) -> RawRow:
        """Rewrite a row so that its winner is a name, and player 1's score comes first."""
        for cell in record.winner, record.score:
            if self._side_that_won(cell) and _BY_FORFEIT.search(_word(cell)):
                return record._replace(forfeit="yes")
        if winner := self._player(record.winner, record):
            record = record._replace(winner=winner)
        elif not (record.winner or record.score.strip().isdigit()) and (
            winner := self._player(record.score, record)
        ):
            return record._replace(score="", winner=winner)
        if self._is_reversed and _is_bare_score(record):
            return record._replace(
                player1=record.player2,
                player2=record.player1,
                account1=record.account2,
                account2=record.account1,
            )
        return record

    def _player(self, cell: str, record: RawRow) -> str | None:
        role = self._roles.get(_word(cell)) or self._side_that_won(cell)
        # A player may be called Black.
        if not role or _word(cell) in (_word(record.player1), _word(record.player2)):
            return None
        return record.player1 if role == "player1" else record.player2

    def _side_that_won(self, cell: str) -> str | None:
        found = _SIDE_WON.fullmatch(_word(cell)) if self._titled else None
        return self._titled.get(found["side"]) if found else None


def _words_for(title: str) -> set[str]:
    own = () if title.isdigit() else (_word(title),)
    return {*own, *(_side_words(title) or _NUMBERED.get(kind_of(title), ()))} - {""}


def _side_words(title: str) -> tuple[str, ...]:
    letters = letters_of(title)
    return next((words for pattern, words in _NAMED.items() if re.search(pattern, letters)), ())


def _is_bare_score(record: RawRow) -> bool:
    """Tell whether a score has no win or loss mark. One as in `W 3-1` is always player 1's."""
    score = record.score[:80]
    marks = record.winner[:80], re.sub(r"[\d\s:-]", "", name_key(score))
    return bool(_TWO_NUMBERS.search(score)) and not any(map(is_mark, marks))


@lru_cache(maxsize=1024)
def _word(cell: str) -> str:
    return name_key(cell[:80]).replace(" ", "")
