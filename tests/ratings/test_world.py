import random
from datetime import date, datetime, timedelta, timezone
from statistics import correlation

import pytest

from bot.text.names import name_key
from ratings import Match
from ratings.world import world_ranking
from tests import leagues
from tests.leagues import END
from tests.ratings import literal
from tests.ratings.files import PUYO, VECTORS, read_matches, read_rows
from tests.shared_data import SHARED, needs_shared_data


def match(one, two, score1, score2, years=0):
    return Match(END - timedelta(days=365.25 * years), one, two, score1, score2)


def table(matches, as_of=END, exact=False):
    return {row.player: row for row in world_ranking(matches, as_of, exact)}


def assert_agrees(rows, expected, tolerance):
    assert set(rows) == {line["player"] for line in expected}
    for line in expected:
        row = rows[line["player"]]
        assert row.rating == pytest.approx(float(line["rating"]), rel=tolerance)
        bounds = [float(line[column]) for column in ("lower", "upper", "c")]
        assert [row.lower, row.upper, row.certainty] == pytest.approx(bounds, rel=2 * tolerance)


@pytest.mark.parametrize(("exact", "tolerance"), [(True, 1e-7), (False, 2e-4)])
def test_made_up_league(exact, tolerance):
    rows = table(read_matches(VECTORS / "league.csv"), date(2026, 12, 1), exact)
    assert_agrees(rows, read_rows(VECTORS / "league-expected.csv"), tolerance)


@needs_shared_data
def test_puyo_matches():
    rows = table(read_matches(PUYO), date(2020, 2, 22))
    assert_agrees(rows, read_rows(SHARED / "vectors" / "world-puyo-2020-02-22.csv"), 2e-4)


@needs_shared_data
def test_order_is_that_of_hikus_published_table():
    rows = table(read_matches(PUYO), date(2020, 2, 22))
    published = read_rows(SHARED / "data" / "puyo-ranking-2020-02.tsv", delimiter="\t")
    theirs = [key for key in dict.fromkeys(name_key(p["Player"]) for p in published) if key in rows]
    ours = sorted(range(len(theirs)), key=lambda place: -rows[theirs[place]].lower)
    assert len(theirs) > 1150
    assert correlation(ours, range(len(theirs))) >= 0.998


@pytest.mark.parametrize(
    "matches",
    [
        leagues.league(12, 5, seed=3),
        [match("a", "b", 999, 0), match("b", "a", 600, 500), match("b", "c", 999, 900)] * 2,
    ],
    ids=["ordinary", "split careers at one instant"],
)
def test_exact_follows_the_written_rules(matches):
    ratings = {player: row.rating for player, row in table(matches, exact=True).items()}
    assert ratings == pytest.approx(literal.mid_ratings(matches, END), rel=1e-8)


@pytest.mark.parametrize(
    ("older", "certainty"), [(1000, 3), (1001, 2)], ids=["3001 points", "3002 points"]
)
def test_a_group_closes_only_with_over_1000_points_left(older, certainty):
    # Each of these opponents adds the full 1 to the certainty of the group that met them.
    recent = [match("a", "b", 500, 500), match("a", "c", 500, 501)]
    row = table([match("a", "d", 500, older - 500, years=0.1), *recent])["a"]
    assert (row.certainty, row.matches) == (certainty, 3)


def test_a_group_of_exactly_2000_points_stays_open():
    recent = [match("a", "b", 500, 500), match("a", "c", 500, 500)]
    assert table([match("a", "d", 600, 600, years=0.1), *recent])["a"].certainty == 3


def test_bounds():
    row = table([match("a", "b", 10, 10, years=1), match("a", "c", 15, 15)])["a"]
    certainty = 10**0.5 / 10 + 30**0.5 / 10
    width = 1 + 0.6 / certainty**1.2
    assert row[2:6] == pytest.approx((1 / width, 1, width, certainty))


def test_ranked_by_lower_bound_then_the_provisional():
    rows = world_ranking([*leagues.league(), match("x", "y", 30, 10), match("p0", "z", 30, 0)], END)
    ranked, provisional = rows[:-3], rows[-3:]
    assert [row.rank for row in ranked] == list(range(1, len(ranked) + 1))
    assert [row.lower for row in ranked] == sorted((row.lower for row in ranked), reverse=True)
    assert {row.player: (row.rank, row.connected) for row in provisional} == {
        "x": (None, False),
        "y": (None, False),
        "z": (None, True),
    }
    assert all(0 < row.lower < row.rating < row.upper < float("inf") for row in rows)


@pytest.mark.parametrize(
    ("more", "body"),
    [([], "cd"), ([match("a", "e", 1, 1)], "abe")],
    ids=["most points", "most players"],
)
def test_largest_body(more, body):
    rows = table([match("a", "b", 10, 10), match("c", "d", 30, 30), *more])
    assert {player for player, row in rows.items() if row.connected} == set(body)


def test_past_selves_are_not_the_largest_body():
    rows = table([match("a", "b", 100, 90, years=month / 12) for month in range(35)])
    assert [row.rank for row in rows.values()] == [1, 2]


def test_input_order_does_not_matter():
    matches = leagues.league()
    assert world_ranking(iter(random.Random(0).sample(matches, 300)), END) == world_ranking(
        matches, END
    )


def test_a_date_means_the_end_of_that_day():
    times = datetime.fromisoformat("2026-05-01 23:59:59"), datetime.fromisoformat("2026-05-02")
    rows = table([Match(at, "a", "b", 3, 2) for at in times], date(2026, 5, 1))
    assert rows["a"].matches == 1


def test_zones_and_their_absence_name_the_same_instants():
    matches, tokyo = leagues.league(40, 6), timezone(timedelta(hours=9))
    mixed = [
        m._replace(played_at=at.astimezone(tokyo) if i % 2 else at.replace(tzinfo=None))
        for i, m in enumerate(matches)
        for at in [m.played_at]
    ]
    assert table(mixed, END.replace(tzinfo=None)) == table(mixed, END.astimezone(tokyo))
    assert table(mixed) == table(matches)


def test_any_hashable_is_a_player():
    assert list(table([match(None, (1, 2), 30, 20), match((1, 2), 7, 30, 20)])) == [None, (1, 2), 7]


def test_matches_with_no_result_or_yet_to_come_are_left_out():
    ignored = [match("a", "a", 2, 1), match("a", "c", 0, 0), match("a", "d", 2, 1, years=-1)]
    assert world_ranking([], END) == world_ranking(ignored, END) == []
    assert table([*ignored, match("a", "b", 3, 2)]) == table([match("a", "b", 3, 2)])


@pytest.mark.parametrize("score", [-1, float("nan"), float("inf")])
def test_impossible_score(score):
    with pytest.raises(ValueError, match=r"a score must be .* player1='a'"):
        world_ranking([match("a", "b", 3, score)], END)


@pytest.mark.parametrize("result", [(-1, 2, 2, 5, 10, 13), (2, 1, 2, 5, -10, 13)])
def test_a_match_that_lists_its_games_is_refused_for_any_negative_number(result):
    with pytest.raises(ValueError, match="from 0 up"):
        world_ranking([Match(END, "a", "b", *result)], END)
