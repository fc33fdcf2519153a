"""What the site shows, and what it must not. The players are made up."""

import re

import pytest

from bot.files.reader import read_sheet
from tests.bot.site.sites import Tags, broken_links, build, pages, table
from tests.club import link


@pytest.fixture
def site(club):
    return club.sandbox.folder / "site"


async def play_cup(club):
    await club("admin", "/event create Cup single")
    for member in ("alice", "bobby", "carol"):
        await club(member, "click Join")
    await club("admin", "/event start", "click Start")
    await club.play("bobby 10-5 carol", "bobby 10-8 alice")
    await club("admin", "/admin announce", "click Post now")


def page_of(club, name):
    [(player_id,)] = club.sql("SELECT id FROM players WHERE name = ?", name)
    return f"players/{player_id}.html"


async def test_a_first_match_is_shown_by_the_rules(club, site):
    await club.play("alice 2-1 ft2 bob")
    await build(club)
    shown = pages(site)
    rows = [[row[0], row[1], *row[3:]] for row in table(shown["park.html"])]
    assert rows == [
        ["1", "alice", "5036", "10.0", "1W 0L", "2026-12-02"],
        ["2", "bob", "4964", "-10.0", "0W 1L", "2026-12-02"],
    ]
    assert table(shown[page_of(club, "bob")]) == [
        ["alice2026-12-02", "1-2ft2", "-364964", "-10.0-10.0"]
    ]
    assert broken_links(site) == []


async def test_an_empty_server_has_a_site(club, site):
    await build(club)
    assert "nobody to rank" in pages(site)["index.html"] and broken_links(site) == []


async def test_events_posts_seasons_and_ladders_have_their_pages(club, site):
    await play_cup(club)
    await club("admin", "/admin season start Second", "click Start season")
    await club("admin", "/admin ladder add Tetris", "/mod report @carol @dave 5-0 ladder:Tetris")
    await build(club)
    shown = pages(site)
    assert "won by bobby" in shown["events/1.html"] and "<svg" in shown["events/1.html"]
    assert "2 matches by 3 players" in shown["weeks/1.html"]
    assert [row[1] for row in table(shown["seasons/1-park.html"])] == ["bobby", "alice", "carol"]
    assert table(shown["park.html"]) == []
    assert [row[1] for row in table(shown["ladder-2/ja/elo.html"])] == ["carol", "dave"]
    assert broken_links(site) == []


@pytest.mark.parametrize(
    "removal",
    [
        ("bobby", "/privacy delete", "click Delete"),
        ("bobby", "/profile public:False"),
        ("admin", "/mod ban @bobby"),
    ],
)
async def test_someone_removed_is_named_nowhere(club, site, removal):
    await club("bobby", "/profile country:JP comment:bobbys")
    await play_cup(club)
    await build(club)
    own = page_of(club, "bobby")
    assert own in pages(site)
    await club(*removal)
    await build(club)
    shown = pages(site)
    assert own not in shown and broken_links(site) == []
    assert [path for path, text in shown.items() if "bobby" in text or "🇯🇵" in text] == []
    assert "Anonymous" in shown[page_of(club, "alice")]


async def test_users_text_stays_text_and_holds_no_discord_id(club, site):
    nasty = "</title><script>alert(1)</script>\"'{{7*7}}"
    quoted = nasty.replace('"', '""')
    rows = [f'2026-11-01,"{quoted}",../../up,2-0,"<img src=x>"', "2026-11-02,=1+1,../../up,2-0,"]
    await club.load(club.file(*rows, header="date,p1,p2,score,event"))
    await club("alice", f"/profile comment:<@{club.guild.member('bob').id}>", "/report @bob 2-0")
    await build(club)
    for path, text in pages(site).items():
        assert not re.search(r"\d{17}", text), path
        if path.endswith(".html"):
            loaded = [it.get("src", "") for tag, it in Tags(text).found if tag in ("script", "img")]
            assert all(re.search(r"(site\.js\?\w+|icon\.svg)$", source) for source in loaded), path
    assert nasty in [row[1] for row in table(pages(site)["park.html"])]
    download = read_sheet((site / "results.csv").read_bytes(), now=club.sandbox.env.now())
    assert [entry.player1.name for entry in download.entries] == [nasty, "=1+1", "alice"]


async def test_addresses_outlive_a_merge_and_figures_follow_a_correction(club, site):
    await club.load(club.file("2026-11-01,Aoi,Ren,2-0"))
    await club.play("alice 2-0 bob")
    old = page_of(club, "Aoi")
    await club("admin", "/mod merge Aoi @alice", "/mod void 2", "restart")
    await build(club)
    assert f"url=../{page_of(club, 'alice')}" in pages(site)[old]
    assert [row[1] for row in table(pages(site)["elo.html"])] == ["alice", "Ren"]


async def test_a_refresh_rewrites_only_what_changed(club, site):
    await club.load(club.file("2026-11-01,Aoi,Ren,10-5", "2026-11-02,Ren,Mio,10-5"))
    await club.wait("1h")
    await build(club)
    assert await build(club) == 0
    before = pages(site)
    await club("admin", "/mod edit 1 score:10-6")
    written = await build(club)
    changed = {path for path, text in pages(site).items() if text != before[path]}
    assert written == len(changed) and "park.html" in changed and "about.html" not in changed


async def test_a_long_career_is_paged_and_loses_no_match(club, site):
    await club.load(club.file(*(f"2026-11-01,Aoi,Ren,{n + 1}-0" for n in list(range(200)) * 4)))
    await build(club)
    own = page_of(club, "Aoi").removesuffix(".html")
    counts = [len(table(text)) for path, text in pages(site).items() if path.startswith(own)]
    assert sorted(counts) == [250, 250, 300] and broken_links(site) == []


async def test_the_linked_ranking_needs_every_servers_yes(club, site):
    other = await club.neighbour("Other")
    await club.play("alice 10-5 bob")
    await other.play("alice 10-5 stranger", "alice 10-6 shy")
    await other("shy", "/profile public:False")
    await link(club, other)
    for number, agreeing in enumerate((club, other)):
        assert "linked.html" not in pages(site)
        club.sql("INSERT INTO sites VALUES (?, ?, 1)", agreeing.guild.handle.id, f"folder{number}")
        await build(club)
    listed = {row[1] for row in table(pages(site)["linked.html"])}
    assert listed == {"alice", "bob", "stranger", "Anonymous 1"}
    assert [
        path for path, text in pages(site).items() if "stranger" in text and "linked" not in path
    ] == []
