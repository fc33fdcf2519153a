"""A row's result, from its scores, its winner, or both."""

import re
import unicodedata
from functools import lru_cache

from bot.errors import UserError
from bot.files.limits import MAX_RESULT_LENGTH, excerpt
from bot.files.records import Record
from bot.text.names import name_key
from ratings.score import Result, ScoreError, check_result, parse_format, parse_result

_VERDICTS = {
    **dict.fromkeys(("1", "a", "p1", "1p", "player1", "playera", "home", "プレイヤー1"), (1, 0)),
    **dict.fromkeys(("2", "b", "p2", "2p", "player2", "playerb", "away", "プレイヤー2"), (0, 1)),
    **dict.fromkeys(("w", "win", "won", "勝", "勝ち", "勝利", "○", "〇"), (1, 0)),
    **dict.fromkeys(("l", "loss", "lose", "lost", "負", "負け", "敗北", "×", "●"), (0, 1)),
    **dict.fromkeys(("d", "draw", "tie", "引き分け", "引分", "引分け", "△"), (1, 1)),
}
_NUMBER = re.compile(r"\+?\d{1,30}(?:[.,]0{0,2}|(?:\.\d+)?e\+?\d\d?)?", re.ASCII)
# Bracket sites write a disqualification as -1.
_FORFEIT = re.compile(r"(?:^|\d ?- ?)-1\b|\b(?:dq|w/o|ff|bye|forfeit)\b|不戦|棄権|失格", re.I)
_TURNED_INTO_DATE = re.compile(r"\d+[-/]\d+[-/]\d+|\d+-[a-z]{3}|[a-z]{3}-\d+|\d+月\d+日", re.I)


def read_result(record: Record) -> Result:
    """Read a row's result. Raise UserError, with the cause, if it has none that can be rated."""
    cells = record.score1, record.score2, record.score, record.format, record.winner
    # NFKC takes quadratic time on a long run of combining marks.
    if len("".join(cells)) > MAX_RESULT_LENGTH:
        raise UserError("sheet.row.long_result", text=excerpt(max(cells, key=len)))
    try:
        scored = _scored(record.score1, record.score2, record.score, record.format)
        return _with_winner(record, scored) if record.winner or not scored else scored
    except ScoreError as error:
        # A column headed Result may name the winner, or say whether player 1 won.
        as_winner = record._replace(score="", winner=record.score)
        if not record.winner and not record.score.strip().isdigit() and _verdict(as_winner):
            return read_result(as_winner)
        raise _explained(error) from None


@lru_cache(maxsize=8192)
def _scored(score1: str, score2: str, score: str, match_format: str) -> Result | None:
    if score.strip():
        return parse_result(score, match_format.strip())
    if not (score1 + score2).strip():
        return None
    first_to = parse_format(match_format) if match_format.strip() else 1
    return check_result(_number(score1), _number(score2), first_to)


def _number(cell: str) -> int:
    text = unicodedata.normalize("NFKC", cell).strip().lower()
    if not text:
        raise UserError("sheet.row.no_score")
    if _FORFEIT.search(text):
        raise UserError("sheet.row.forfeit", text=excerpt(cell))
    if not _NUMBER.fullmatch(text) or not (number := float(text.replace(",", "."))).is_integer():
        raise UserError("sheet.row.not_a_number", text=excerpt(cell))
    return int(number)


def _with_winner(record: Record, scored: Result | None) -> Result:
    verdict = _verdict(record)
    if not scored:
        return _unscored(record, verdict)
    won, lost = verdict or (0, 0)
    if (won - lost) * (scored.score1 - scored.score2) < 0:
        score = f"{scored.score1}-{scored.score2}"
        raise UserError("sheet.row.winner_lost", name=excerpt(record.winner), score=score)
    return scored


def _unscored(record: Record, verdict: tuple[int, int] | None) -> Result:
    if not record.winner.strip():
        raise UserError("sheet.row.no_score")
    if not verdict:
        raise UserError("sheet.row.unknown_winner", name=excerpt(record.winner))
    # A win is one set of an ft2, but it tells nothing of the games in a longer race.
    in_sets = record.format.strip() and parse_format(record.format) == 2
    return Result(*verdict, 2 if in_sets else 1)


def _verdict(record: Record) -> tuple[int, int] | None:
    if record.winner == record.player1:
        return 1, 0
    winner = name_key(record.winner)
    named = {name_key(record.player1): (1, 0), name_key(record.player2): (0, 1)}
    return named.get(winner) or _VERDICTS.get(winner.replace(" ", ""))


def _explained(error: ScoreError) -> UserError:
    text = excerpt(str(error.values.get("text", "")))
    if error.problem == "unreadable" and _FORFEIT.search(text):
        return UserError("sheet.row.forfeit", text=text)
    if error.problem == "unreadable" and _TURNED_INTO_DATE.fullmatch(text):
        return UserError("sheet.row.score_is_date", text=text)
    if error.problem == "no_games":
        return UserError("sheet.row.no_games")
    cause = UserError.from_score(error)
    if "text" in cause.values:
        cause.values["text"] = text
    return cause
