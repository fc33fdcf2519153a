import pytest

from ratings import Match, park
from ratings.replay import replay
from tests.leagues import END, league
from tests.ratings.files import VECTORS, read_matches, read_rows


def test_made_up_league():
    assert replay(read_matches(VECTORS / "league.csv")) == {
        row["player"]: (int(row["park"]), pytest.approx(float(row["elo"]), abs=1e-6))
        for row in read_rows(VECTORS / "league-expected.csv")
    }


def test_matches_count_in_played_order():
    assert replay(reversed(league())) == replay(league())


def test_equal_times_count_as_given():
    win, loss = Match(END, "a", "b", 1, 0), Match(END, "a", "b", 0, 1)
    assert replay([win, loss])["a"].elo < 0 < replay([loss, win])["a"].elo


def test_format_and_rules_reach_puyo_park():
    match = Match(END, "a", "b", 2, 1, first_to=2)
    assert replay([match]) == {"a": (5036, 10), "b": (4964, -10)}
    assert replay([match], park.Rules(base=200))["a"].park == 5072
