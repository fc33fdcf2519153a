from dataclasses import replace

import pytest

from bot.league.events.event_parts import most_relevant, parts
from bot.text.i18n import Words
from ratings.events.draw import Draw, Phase, RoundWriter, Section, sources
from ratings.events.meetings import Status
from ratings.events.planning import make_draw
from ratings.events.progress import Progress
from ratings.events.styles import STYLES
from tests.bot.charts.looking import shapes, smallest_text_on_a_phone, texts
from tests.bot.charts.made_up_events import played, view_of


def parts_of(progress, language="en"):
    return parts(view_of(progress), Words(language))


def all_texts(progress, language="en"):
    return [text for part in parts_of(progress, language) for text in texts(part.chart())]


def chosen(progress, seeds=()):
    all_parts = parts_of(progress)
    return all_parts[most_relevant(all_parts, seeds)]


@pytest.mark.parametrize("language", ["en", "ja"])
@pytest.mark.parametrize(
    ("style", "size"),
    [(style, size) for style in ("single", "double") for size in (2, 8, 13, 64)]
    + [("league", size) for size in (2, 4, 9, 20)],
)
def test_text_is_11_px_on_a_phone(style, size, language):
    progress = played(style, size, size, (30, 25), forfeits=[1], dropped=[size - 1])
    for part in parts_of(progress, language):
        assert smallest_text_on_a_phone(part.chart()) >= 11


@pytest.mark.parametrize("style", ["single", "double"])
@pytest.mark.parametrize("size", [*range(2, 34), 65, 256])
def test_each_fixture_is_in_one_picture(style, size):
    progress = played(style, size, 0)
    shown = [it.fixture.number for part in parts_of(progress) for it in part.meetings]
    # Everyone but the champion loses once or twice, and a double may need its reset.
    assert len(shown) == len(set(shown)) == {"single": size - 1, "double": 2 * size - 1}[style]


@pytest.mark.parametrize("size", [2, 4, 9, 10, 20, 32])
def test_a_table_has_each_win_once(size):
    progress = played("league", size, size)
    count = sum(it.status is Status.PLAYED for it in progress.meetings)
    marks = [
        mark for part in parts_of(progress) for mark in shapes(part.chart(), "circle", "fill-white")
    ]
    assert len(marks) == count


def test_the_result_shows_the_last_rounds_each_under_its_own_name():
    drawn = texts(chosen(played("double", 13), seeds=[12]).chart())
    for heading in "Winners' final", "Losers' final", "Grand final":
        assert drawn.count(heading) == 1
    assert "Reset" not in drawn


def test_an_event_that_ended_early_shows_the_last_round_reached_and_nothing_to_play():
    progress = replace(played("single", 32, 24), ended_early=True)
    assert {it.fixture.round for it in chosen(progress, seeds=[0]).meetings} == {1, 2}
    assert not any(shapes(it.chart(), "rect", "stroke-accent") for it in parts_of(progress))


def test_a_finished_league_shows_its_top():
    assert most_relevant(parts_of(played("league", 20)), [19]) == 0


def test_a_player_is_shown_their_next_fixture():
    for seed in range(32):
        assert any(it.has(seed) for it in chosen(played("double", 32, 0), [seed]).meetings)


def test_an_empty_seat_says_who_drops_into_it():
    drawn = all_texts(played("double", 8, 0))
    assert {"Loser of #1 v #8", "Loser of #4 v #5", "Winners' final loser", "If needed"} <= set(
        drawn
    )
    assert "#1 対 #8 の敗者" in all_texts(played("double", 8, 0), "ja")
    # Seed 1 has a bye, so the loser of 8 v 9 goes through the first losers' round unopposed.
    assert "Loser of #8 v #9" in all_texts(played("double", 13, 0))


def test_short_names_are_used_to_say_so():
    view = view_of(played("double", 4, 0))
    known = view.player
    view.player = lambda seed: replace(known(seed), name=["Aoi", "Ren", "Mio", "Yu"][seed])
    [part] = parts(view, Words("en"))
    assert "Loser of Aoi v Yu" in texts(part.chart())


def test_a_forfeit_shows_who_won_it():
    drawn = all_texts(played("single", 2, forfeits=[0]))
    assert drawn[-6:] == ["1", "✓", "Christopher Anderson", "2", "FF", "Christopher Andrews"]
    [table] = parts_of(played("league", 2, forfeits=[0]))
    marks = [it.get("fill") for it in shapes(table.chart(), "circle") if it.get("fill") != "none"]
    assert marks == ["#ffffff", "#000000"]


def test_a_later_phase_is_drawn_as_it_would_be_alone():
    group = make_draw("league", 4)
    rounds = RoundWriter(phase=1, first=len(group.fixtures))
    STYLES["double"].pair(rounds, sources("seed", range(13)))
    draw = Draw([*group.phases, Phase(1, "double")], [*group.fixtures, *rounds.fixtures()])
    table, *bracket = parts_of(Progress(draw, {}))
    assert {it.fixture.section for it in table.meetings} == {Section.LEAGUE}
    assert [it.chart() for it in bracket] == [
        it.chart() for it in parts_of(played("double", 13, 0))
    ]
