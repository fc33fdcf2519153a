import pytest

from bot.charts.brackets import Box, BracketBlock, Column, Seat, bracket_chart
from bot.charts.cross_table import Cell, TableRow, cross_table_chart
from bot.charts.png import render
from tests.bot.charts.looking import is_an_opaque_card_with_clear_edges, shapes, texts

UNKNOWN = Seat("", None, "", won=False)
WAITING = Box(UNKNOWN, UNKNOWN, playable=False)


def bracket(*columns):
    return bracket_chart("", [BracketBlock([Column("", boxes) for boxes in columns])])


def middles(svg, tag, paint):
    return [float(box.get("y")) + float(box.get("height")) / 2 for box in shapes(svg, tag, paint)]


def joins(svg):
    """The heights at which each joining line starts and ends."""
    lines = (line.get("points").split() for line in shapes(svg, "polyline", "stroke-muted"))
    return [tuple(float(end.split(",")[1]) for end in (start, stop)) for start, *_, stop in lines]


def test_two_boxes_feed_the_one_between_them_and_an_equal_column_is_fed_straight():
    svg = bracket([WAITING, WAITING], [WAITING], [WAITING])
    upper, lower, final, reset = middles(svg, "rect", "fill-panel")
    assert final == reset == (upper + lower) / 2
    assert joins(svg) == [(upper, final), (lower, final), (final, reset)]


def test_a_bye_keeps_its_place_empty():
    _, lower, final = middles(bracket([WAITING, WAITING], [WAITING]), "rect", "fill-panel")
    svg = bracket([None, WAITING], [WAITING])
    assert middles(svg, "rect", "fill-panel") == [lower, final]
    assert joins(svg) == [(lower, final)]


def test_the_winner_and_the_playable_box_stand_out():
    played = Box(Seat("Aoi", 1, "25", False), Seat("Ren", 4, "30", True), playable=False)
    svg = bracket([played, WAITING._replace(playable=True)])
    first, second = middles(svg, "rect", "fill-panel")
    assert texts(svg) == ["1", "25", "Aoi", "4", "30", "Ren"]
    assert middles(svg, "rect", "stroke-accent") == [second]
    (winner,) = middles(svg, "rect", "fill-band")
    assert first < winner < second


def test_a_crowded_bracket_clips_names_and_never_scores():
    seat = Seat("ぷ" * 40, 256, "999", won=True)
    box = Box(seat, seat, playable=True)
    section = BracketBlock([Column("W" * 40, [box] * count) for count in (4, 2, 1)])
    svg = bracket_chart("W" * 99, [section, section])
    assert texts(svg).count("999") == texts(svg).count("ぷぷぷ…") == 28
    assert is_an_opaque_card_with_clear_edges(render(svg))


def table(cells, name="Aoi"):
    row = TableRow(32, name, cells, "15-16", "-1234")
    return cross_table_chart("", list(range(9, 9 + len(cells))), [row], "勝敗", "得失差")


@pytest.mark.parametrize(
    ("outcome", "hollow"), [("win", [True]), ("loss", [False]), ("none", []), ("self", [])]
)
def test_a_win_is_a_ring_and_a_loss_a_disc(outcome, hollow):
    marks = shapes(table([Cell("FF", outcome)]), "circle")
    assert [mark.get("fill") == "none" for mark in marks] == hollow


def test_a_table_shows_its_headings_results_and_totals():
    svg = table([Cell("2-1", "win"), Cell("", "none"), Cell("FF", "loss")])
    assert " ".join(texts(svg)) == "9 10 11 勝敗 得失差 32 Aoi 2-1 FF 15-16 -1234"


@pytest.mark.parametrize("score", ["2-1", "30-25", "100-9", "999-998"])
@pytest.mark.parametrize("columns", range(1, 9))
def test_every_score_is_whole_and_large_enough_to_read(score, columns):
    svg = table([Cell(score, "win")] * columns, name="ぷ" * 40)
    assert score * columns in "".join(texts(svg))
    assert any(text.startswith("ぷぷぷ") for text in texts(svg))
    assert min(int(text.get("font-size")) for text in shapes(svg, "text")) >= 24
    assert is_an_opaque_card_with_clear_edges(render(svg))
