from zoneinfo import ZoneInfo

import pytest

from tests.bot.files.files import HEADER, causes, read, results


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2026-12-02,Aoi,Ren,2,1", "date.future"),
        ("2026-02-30,Aoi,Ren,2,1", "date.unreadable"),
        (",Aoi,Ren,2,1", "date.missing"),
        ("2026-03-01,Aoi,,2,1", "sheet.row.no_name"),
        ("2026-03-01,#N/A,Ren,2,1", "sheet.row.no_name"),
        ("2026-03-01;Aoi;Ren;2;1", "sheet.row.no_name"),
        (f"2026-03-01,{'x' * 101},Ren,2,1", "sheet.row.long_name"),
        ('2026-03-01,"A\noi",Ren,2,1', "sheet.row.broken_name"),
        ("2026-03-01,Aoi,Ren,2", "sheet.row.no_score"),
        ("2026-03-01,Aoi,Ren,2.5,1", "sheet.row.not_a_number"),
        ("2026-03-01,Aoi,Ren,1.000,1", "sheet.row.not_a_number"),
        ("2026-03-01,Aoi,Ren,nan,1", "sheet.row.not_a_number"),
        ("2026-03-01,Aoi,Ren,1000,1", "score.too_big"),
        ("2026-03-01,Aoi,Ren,2,1,ft2", "sheet.row.too_wide"),
    ],
)
def test_a_bad_row_is_named_by_line_and_cause(row, cause):
    sheet = read(f"{HEADER}\n{row}\n2026-03-01,Aoi,Ren,30.0,25")
    assert causes(sheet) == [(3, cause, True)]
    assert results(sheet) == [("Aoi", "Ren", 30, 25)]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("2026-03-01,Aoi,Ren,0,0", "no_games"),
        ("2026-03-01,Aoi,ＡＯＩ ,2,1", "same_player"),
        ("Total,,,117,113", "no_match"),
        ("Thanks for playing!", "no_match"),
        ("2026-03-08,,,,", "no_match"),
    ],
)
def test_a_row_with_no_result_is_only_listed(row, cause):
    assert causes(read(HEADER + row)) == [(2, f"sheet.row.{cause}", False)]


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ("2-1,ft2,", (2, 1, 2)),
        ("30-25 ft30,,Aoi", (30, 25, 30)),
        ("18-20,20先,Ren", (18, 20, 20)),
        ("5-5,,", (5, 5, 1)),
        (",,ren", (0, 1, 1)),
        (",,Player 2", (0, 1, 1)),
        (",,draw", (1, 1, 1)),
        (",ft2,Aoi", (1, 0, 2)),
        (",ft30,Aoi", (1, 0, 1)),
        ("Ren,,", (0, 1, 1)),
        ("Win,,", (1, 0, 1)),
        ("負け,,", (0, 1, 1)),
        ("two,,", "score.unreadable"),
        ("12-9,ft30,", "score.not_a_race"),
        ("2-1,swiss,", "score.bad_format"),
        ("2月1日,,", "sheet.row.score_is_date"),
        ("1-2,,Aoi", "sheet.row.winner_lost"),
        (",,Mio", "sheet.row.unknown_winner"),
        (f"{'x' * 200},,", "score.unreadable"),
        (f"{'x' * 5000},,", "sheet.row.long_result"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_score_format_and_winner_are_read_together(cells, expected):
    sheet = read(f"date,p1,p2,score,format,winner\n2026-03-01,Aoi,Ren,{cells}", columns="format=5")
    assert [e[5:8] for e in sheet.entries] + [key for _, key, _ in causes(sheet)] == [expected]


def test_spellings_of_a_name_are_one_player_shown_as_first_written():
    spellings = ["Zoé B", "ZOÉ  b", "Zoe\u0301\u3000Ｂ", "\u200bzoé b\0"]
    sheet = read(HEADER + "".join(f"2026-03-01,{name},428,2,1\n" for name in spellings))
    assert [entry.player1 for entry in sheet.entries] == [("Zoé B", "zoé b", None)] * 4
    assert len({id(entry.player1) for entry in sheet.entries}) == 1


def test_a_time_is_in_the_servers_zone_unless_it_has_an_offset():
    rows = "2026-03-01 21:00,Aoi,Ren,2,1\n2026-03-01 21:00-05:00,Aoi,Ren,2,1"
    sheet = read(HEADER + rows, zone=ZoneInfo("Asia/Tokyo"))
    assert [(str(entry.played_at), str(entry.written_at)) for entry in sheet.entries] == [
        ("2026-03-01 12:00:00+00:00", "2026-03-01 21:00:00+00:00"),
        ("2026-03-02 02:00:00+00:00", "2026-03-02 02:00:00+00:00"),
    ]


def test_hikus_format_takes_spaced_names_and_names_its_bad_lines():
    lines = ["My league", "01/03/26", "Aoi B 30 25 Ren C", "Aoi thirty Ren", "Aoi 1 30 25 Ren"]
    sheet = read("\n".join([*lines, "32/13/26", "Aoi 2 1 Ren"]))
    assert results(sheet) == [("Aoi B", "Ren C", 30, 25)]
    assert causes(sheet) == [
        (4, "sheet.row.not_hiku", True),
        (5, "sheet.row.which_scores", True),
        (7, "date.unreadable", True),
    ]
