"""The expected values in tests/vectors, and the real match files, as plain data."""

import csv
from datetime import UTC, datetime
from pathlib import Path

from bot.text.names import name_key
from ratings import Match
from tests.shared_data import SHARED

VECTORS = Path(__file__).parents[1] / "vectors"
PUYO = SHARED / "data" / "puyo-matches.csv"
FOOTBALL = SHARED / "data" / "football.csv"
TENNIS = SHARED / "data" / "tennis.csv"
TABLE_TENNIS_LEAGUE = SHARED / "data" / "table-tennis-league.csv"
TABLE_TENNIS_WOMEN = SHARED / "data" / "table-tennis-women.csv"


def read_rows(path, delimiter=","):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, delimiter=delimiter))


def read_matches(path):
    return [
        Match(
            datetime.fromisoformat(row["date"]).replace(tzinfo=UTC),
            name_key(row["player1"]),
            name_key(row["player2"]),
            int(row["score1"]),
            int(row["score2"]),
        )
        for row in read_rows(path)
    ]
