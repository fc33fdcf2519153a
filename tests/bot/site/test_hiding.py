"""A player whom staff have hidden keeps their page, and is in no ranking."""

from tests.bot.site.sites import broken_links, build, pages, table
from tests.club import link


async def test_a_hidden_player_is_in_no_ranking_or_weekly_post(club):
    other = await club.neighbour("Other")
    await link(club, other)
    await club.play("alice 30-10 bob", "bob 30-20 carol")
    await club("admin", "/admin announce", "click Post now")
    await club("admin", "/admin season start Next", "click Start season")
    await club.play("alice 2-0 carol")
    for number, agreeing in enumerate((club, other)):
        club.sql("INSERT INTO sites VALUES (?, ?, 1)", agreeing.guild.handle.id, f"folder{number}")
    await club("admin", "/mod hide @alice")
    await build(club)
    folder = club.sandbox.folder / "site"
    built = pages(folder)
    assert "carol" in str(table(built["linked.html"]))
    naming = {path for path, html in built.items() if "alice" in html}
    assert {path for path in naming if "players/" not in path} == {"results.csv"}
    assert any("<title>alice" in html for html in built.values())
    assert broken_links(folder) == []
