import csv
import math
from datetime import timedelta

import pytest
from click.testing import CliRunner

from bot.cli.backtest import backtest as command
from bot.text.i18n import Words
from ratings import Match
from ratings.backtest import backtest, by_day, questions
from ratings.forecast import Strength, forecast
from ratings.world import world_ranking
from tests.leagues import END, league
from tests.ratings.files import PUYO, read_matches
from tests.shared_data import needs_shared_data


def on(day, one, two, score1, score2):
    return Match(END + timedelta(days=day), one, two, score1, score2)


EARLIER = [on(0, "a", "b", 1, 0), *[on(1, "c", "d", 5, 3)] * 11]
LATER = [on(20, "a", "new", 3, 0), on(20, "new", "b", 3, 0), on(20, "c", "d", 2, 2)]
DECIDER = on(20, "b", "a", 0, 2)


def run(tmp_path, matches, *options, language="en"):
    lines = [f"{at:%Y-%m-%d},{one},{two},{a},{b}" for at, one, two, a, b, _ in matches]
    path = tmp_path / "results.csv"
    path.write_text("\n".join(["date,player1,player2,score1,score2", *lines]), encoding="utf-8")
    return CliRunner().invoke(command, [str(path), *options], obj=Words(language))


def test_only_decided_matches_between_known_players_are_predicted_and_only_from_earlier_days():
    rows = {row.player: row for row in world_ranking(EARLIER, DECIDER.played_at)}
    a, b = (Strength(rows[p].rating, rows[p].certainty, 20 / 365.25) for p in "ab")
    game = 1 / (1 + 10 ** (-100 / 2000))
    chances = {
        "forecast": forecast(a, b, 2).win_chance,
        "park": game**2 * (3 - 2 * game),
        "elo": 1 / (1 + 10 ** (-20 / 400)),
    }
    assert backtest([*LATER, DECIDER, *EARLIER]) == [
        (model, 1, pytest.approx(-math.log(chance)), 1) for model, chance in chances.items()
    ]


@pytest.mark.parametrize("matches", [[], EARLIER[:1], EARLIER + LATER])
def test_nothing_to_predict(matches):
    assert backtest(matches) == []


def test_short_sets_are_called_as_often_as_they_are_won():
    asked = list(questions(by_day(league(5000, 120, seed=5, formats=(2,), days=100))))
    calls = [(forecast(q.one.strength, q.two.strength, q.first_to).win_chance, q) for q in asked]
    won = [
        (chance > 0.5) == (q.match.score1 > q.match.score2)
        for chance, q in calls
        if 0.6 < max(chance, 1 - chance) < 0.8
    ]
    assert len(won) > 400
    assert sum(won) / len(won) == pytest.approx(0.7, abs=0.05)


@needs_shared_data
@pytest.mark.slow
def test_target_on_the_puyo_matches():
    ours, *others = backtest(read_matches(PUYO))
    assert ours.log_loss <= 0.445 < min(other.log_loss for other in others)
    assert ours.accuracy > 0.79


def test_command_prints_csv_and_keeps_progress_out_of_it(tmp_path):
    matches = [m._replace(played_at=m.played_at.replace(year=2020)) for m in EARLIER + LATER]
    result = run(tmp_path, [*matches, matches[-1]._replace(score1=3)], "--format", "csv")
    header, *rows = csv.reader(result.stdout.splitlines())
    assert header == ["model", "matches", "log_loss", "accuracy"]
    assert [(row[0], row[1], float(row[3])) for row in rows] == [
        (model, "1", 1) for model in ("forecast", "park", "elo")
    ]
    assert "Predicting" in result.stderr


def test_command_prints_a_table_in_japanese(tmp_path):
    result = run(tmp_path, league(60, 5, end=END.replace(year=2020)), language="ja")
    assert result.stdout.split()[:5] == ["モデル", "試合数", "対数損失", "勝者の的中率", "forecast"]


def test_command_says_when_there_is_nothing_to_predict(tmp_path):
    result = run(tmp_path, league(1, 2, end=END.replace(year=2020)))
    assert result.exception.key == "cli_backtest.nothing_to_predict"


def test_a_long_history_shares_tables_between_days(monkeypatch):
    sizes = []

    def recorded(matches, as_of):
        sizes.append(len(matches))
        return world_ranking(matches, as_of)

    monkeypatch.setattr("ratings.backtest._MOST_REBUILDS", 2)
    monkeypatch.setattr("ratings.backtest.world_ranking", recorded)
    scores = backtest(on(day, "a", "b", 3, 2) for day in range(20))
    assert (scores[0].matches, sizes) == (6, [14, 17])
