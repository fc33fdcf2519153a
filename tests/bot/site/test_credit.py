"""start.gg is credited on the pages that show its data, and only there."""

from bot.site import building
from bot.store.sqlite.store import snapshot
from tests.club import A_WEDNESDAY, SAMPLES, link


async def credited(club):
    """Whether the site's pages link to start.gg, as the set of their answers."""
    async with snapshot(club.database) as db:
        files = await building.files(db, club.guild.handle.id, A_WEDNESDAY)
    pages = (it.make() for it in files if it.path.endswith(".html"))
    return {b'href="https://www.start.gg/"' in page for page in pages if b"<footer" in page}


async def test_the_credit_comes_and_goes_with_the_import(club):
    other = await club.neighbour("Other")
    await club.load(SAMPLES / "cases" / "challonge.json")
    await club("admin", f"/admin import {SAMPLES / 'cases' / 'startgg.json'}")
    assert await credited(club) == {False}
    await club("admin", "click Import")
    assert await credited(club) == {True}
    assert await credited(other) == {False}
    await club("admin", "click Undo import", "click Remove matches")
    assert await credited(club) == {False}


async def test_a_linked_ranking_credits_another_servers_import(club):
    other = await club.neighbour("Other")
    await club.load(SAMPLES / "cases" / "startgg.json")
    await link(club, other)
    for each in club, other:
        await each("admin", "/admin site", "click Agree and publish", "wait 2m")
    assert await credited(other) == {True}
