"""Three servers, two of them linked, through half a year of a made-up scene."""

import random
import re

import pytest

from ratings import Match
from ratings.world import world_ranking
from tests.club import link
from tests.match_log import Logged, assert_boards, counted
from tests.replies import says

EAST = ["ann", "ben", "cy", "tourist", "traveller"]
WEST = ["pat", "quin", "rae", "tourist", "traveller"]
APART = ["xia", "yan", "zed", "tourist"]


async def play(club, log, names, chance, ladder="Main"):
    one, two = chance.sample(names, 2)
    score = chance.sample([30, chance.randrange(30)], 2)
    await club(one, f"/report @{two} {score[0]}-{score[1]} ladder:{ladder}")
    log.append(Logged(Match(club.sandbox.env.now(), one, two, *score), ladder=ladder))
    await club.wait("1h")


async def assert_world(club, matches, options):
    shown = await club("admin", f"/leaderboard world {options}")
    rows = re.findall(r"([\d.]+) / ([\d.]+) / ([\d.]+) (\w+)", shown)
    fresh = world_ranking(matches, club.sandbox.env.now())
    assert [row[3] for row in rows] == [row.player for row in fresh]
    for row, expected in zip(rows, fresh, strict=True):
        bounds = expected.lower, expected.rating, expected.upper
        assert list(map(float, row[:3])) == pytest.approx(bounds, abs=0.007)


@pytest.mark.slow
async def test_every_board_equals_a_fresh_computation(club):
    east, west, apart = club, await club.neighbour("West"), await club.neighbour("Apart")
    logs = {east: [], west: [], apart: []}
    chance = random.Random(6)
    await east("admin", "/admin ladder add Fever")
    await link(east, west)
    for each in logs:
        await each("admin", "/admin setup channel:#ranking")
    for week in range(26):
        for each, names in ((east, EAST), (west, WEST), (apart, APART)) * 2:
            await play(each, logs[each], names, chance)
        await play(east, logs[east], EAST, chance, "Fever")
        if week == 13:
            await east("admin", "/admin season start Summer", "click Start season")
            season_start = east.sandbox.env.now()
        if week % 6 == 0:
            await east("admin", "restart")
        await east.wait("161h")

    await east("admin", "/mod edit 1 5-30", "click Go ahead", "/mod void 2", "click Go ahead")
    logs[east][0].match = logs[east][0].match._replace(score1=5, score2=30)
    logs[east][1].state = "void"
    await east("tourist", "/report @traveller 30-3")
    logs[east].append(Logged(Match(east.sandbox.env.now(), "tourist", "traveller", 30, 3)))
    pooled = counted(logs[east]) + counted(logs[west])
    await west("traveller", "/report @tourist 3-30")
    logs[west].append(Logged(Match(east.sandbox.env.now(), "traveller", "tourist", 3, 30)))
    await east.wait("5m")

    await assert_boards(east, counted(logs[east], start=season_start))
    await assert_boards(east, counted(logs[east], end=season_start), "season:1")
    await assert_boards(east, counted(logs[east], "Fever"), "ladder:Fever")
    await assert_world(east, counted(logs[east]), "")
    await assert_world(east, counted(logs[east], "Fever"), "ladder:Fever")
    for each in (west, apart):
        await assert_boards(each, counted(logs[each]))
        await assert_world(each, counted(logs[each]), "")
        assert len(each.posts()) == 26
    for each in (east, west):
        await assert_world(each, pooled, "scope:linked")
    assert len(east.posts()) == 2 * 26 + 1
    assert says("link.not_linked", await apart("tourist", "/leaderboard scope:linked"))
    seen_apart = " ".join(f"{message.content} {message.embeds}" for message in apart.messages)
    assert not set(re.findall(r"\w+", seen_apart)) & ({*EAST, *WEST} - {*APART})
