"""Telling what each column holds from its header, in English or Japanese."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from functools import lru_cache

from bot.errors import UserError
from bot.files.limits import excerpt

# Each role's column number.
Columns = dict[str, int]

_LONGEST_HEADER = 80
_PLAYER = (
    "(?:player|name|playername|p|team|entrant|participant"
    "|プレ[イー]ヤー?名?|選手名?|名前|対戦者|参加者)"
)
_SCORE = (
    "(?:scores?|wins?|games?(?:won)?|sets?(?:won)?|points?|pts|goals"
    "|スコア|得点|点数|本数|取得本数|勝利?数|勝ち数)"
)
_WINNER = "(?:winner|winningplayer|wonby|勝者|勝利者|勝ち)"
_LOSER = "(?:loser|losingplayer|敗者|敗北者|負け)"
_NAME = "(?:s?name|名)?"


def _side(marks: str) -> tuple[str, str]:
    """The headers of one side's player and score, such as `Player A` and `P1 score`."""
    mark = f"(?:{marks})"
    player = f"(?:{_PLAYER}{mark}|{mark}{_PLAYER})"
    return f"{player}{_NAME}", f"(?:{player}|{mark})[sの]?{_SCORE}|{_SCORE}(?:{player}|{mark})"


_PLAYER1, _SCORE1 = _side("1|a|one|first|home|left")
_PLAYER2, _SCORE2 = _side("2|b|two|second|away|right")
_HEADERS = {
    "date": "(?:match|game|event|play)?(?:date|datetime|dateandtime)|dateplayed|played(?:at|on)?"
    "|datum|fecha|(?:試合|対戦|開催|実施)?(?:日付|日時|年月日)|(?:試合|対戦|開催|実施)日|日にち",
    "stamp": "timestamp|when|(?:completed|finished)(?:at)?|タイムスタンプ",
    "day": "day|日|日程|(?:created|started|reported)at",
    "time": "(?:start|match)?time|(?:開始|試合|対戦)?時刻|開始時間",
    "player1": f"{_PLAYER1}|home|challenger|自分",
    "player2": f"{_PLAYER2}|away|opponent{_NAME}|(?:対戦)?相手",
    "player": _PLAYER,
    "winner": _WINNER + _NAME,
    "loser": _LOSER + _NAME,
    # "Game 1" and "Set 2" are parts of a match, not a side's score.
    "": r"(?:game|set)\d*",
    "score1": f"{_SCORE1}|(?:my|own|player|自分の?){_SCORE}",
    "score2": f"{_SCORE2}|(?:opponent|(?:対戦)?相手)[sの]?{_SCORE}|失点",
    "winner_score": f"(?:{_WINNER}|winning|w)[sの]?{_SCORE}|{_SCORE}{_WINNER}",
    "loser_score": f"(?:{_LOSER}|losing|l)[sの]?{_SCORE}|{_SCORE}{_LOSER}",
    "score": "(?:final|match)?scores?(?:csv)?|スコア",
    "tally": _SCORE,
    "result": "(?:match)?results?|(?:試合|対戦)?結果|勝敗",
    "format": "(?:match)?format|ft|firstto|raceto|(?:試合|対戦)?形式|フォーマット|先取数?",
    "account1": "player1discordid",
    "account2": "player2discordid",
    "setup": "laddersetup",
    "event": "(?:event|tournament|tourney)(?:name|title)?|(?:大会|イベント)名?",
}
# A vaguer header serves only where the plainer one is absent: a form has both Timestamp and Date.
_STAND_INS = {"date": ("stamp", "day", "time"), "score": ("tally", "result")}
ROLES = [kind for kind in _HEADERS if kind not in {"", "stamp", "day", "player", "tally", "result"}]


def known_headers(row: Sequence[str]) -> int:
    """Count the cells of a row that are column names we know."""
    return sum(bool(_kind(cell[:_LONGEST_HEADER])) for cell in row)


def find_columns(header: Sequence[str]) -> Columns:
    """Find each role's column in a header.

    Raises UserError, with what was found and what is needed, if they do not describe a match.
    """
    found: defaultdict[str, list[int]] = defaultdict(list)
    for index, cell in enumerate(header):
        found[_kind(cell[:_LONGEST_HEADER])].append(index)
    _use_stand_ins(found)
    _share_out_players(found)
    _share_out_scores(found)
    columns = {role: _only(found[role], header) for role in ROLES if found[role]}
    if lack := _lack(columns):
        raise UserError(f"sheet.columns.no_{lack}", found=_listed(header))
    return _needed(columns)


@lru_cache(maxsize=1024)
def _kind(header: str) -> str:
    text = unicodedata.normalize("NFKC", header).casefold()
    # A remark in brackets may tell the side, as in "Score (P1)", or nothing, as in "Date (d/m/y)".
    for words in text, re.sub(r"[(\[].*", "", text):
        letters = re.sub(r"[\W_]", "", words)
        for kind, pattern in _HEADERS.items():
            if re.fullmatch(pattern, letters):
                return kind
    return ""


def _use_stand_ins(found: defaultdict[str, list[int]]) -> None:
    for role, kinds in _STAND_INS.items():
        for kind in kinds:
            found[role] = found[role] or found.pop(kind, [])


def _share_out_players(found: defaultdict[str, list[int]]) -> None:
    """`Player, Player` or `Player, Opponent`."""
    vacant = [role for role in ("player1", "player2") if not found[role]]
    if len(vacant) == len(found["player"]):
        found.update({role: [index] for role, index in zip(vacant, found["player"], strict=True)})


def _share_out_scores(found: defaultdict[str, list[int]]) -> None:
    """Two columns headed `Score` follow the order of the players' columns."""
    owners = {"score1": found["player1"], "score2": found["player2"]}
    if not all(owners.values()):
        owners = {"winner_score": found["winner"], "loser_score": found["loser"]}
    vacant = sorted((role for role in owners if not found[role]), key=owners.__getitem__)
    if vacant and len(vacant) == len(found["score"]):
        scores = found.pop("score")
        found.update({role: [index] for role, index in zip(vacant, scores, strict=True)})


def _only(indexes: list[int], header: Sequence[str]) -> int:
    if len(indexes) > 1:
        raise UserError("sheet.columns.twice", found=_listed([header[i] for i in indexes]))
    return indexes[0]


def _lack(columns: Columns) -> str | None:
    def has(*roles: str) -> bool:
        return all(role in columns for role in roles)

    if not has("player1", "player2") and not has("winner", "loser"):
        return "players"
    half_a_score = has("score1") != has("score2") or has("winner_score") != has("loser_score")
    if half_a_score or not (has("score1") or has("score") or has("winner")):
        return "score"
    if has("winner_score") and not has("score1") and not has("winner", "loser"):
        return "players"
    return None if has("date") else "date"


def _needed(columns: Columns) -> Columns:
    """Where a file tells a match in two ways, keep the way that has the scores."""
    has_sides = "player1" in columns and "player2" in columns
    by_winner = "winner_score" in columns and "score1" not in columns
    if has_sides and not (by_winner and "winner" in columns and "loser" in columns):
        spare = {"loser", "winner_score", "loser_score"}
    else:
        spare = {"player1", "player2", "account1", "account2"}
    if "score1" in columns or by_winner:
        spare.add("score")
    return {role: index for role, index in columns.items() if role not in spare}


def _listed(cells: Sequence[str]) -> str:
    return excerpt(", ".join(excerpt(cell, 24) for cell in cells if cell.strip()), 200)
