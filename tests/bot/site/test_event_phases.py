"""An event's page shows its style and every phase. The players are made up."""

import pytest

from tests.bot.site.sites import broken_links, build, pages
from tests.cogs.events.running import begin

MEMBERS = ("alice", "bob", "carol", "dave", "erin", "frank", "grace", "heidi")


@pytest.mark.parametrize(
    ("terms", "summary", "phases"),
    [
        ("swiss cut:4", "Swiss · top 4 to a knockout · 8 players", ["", "Top cut · "]),
        (
            "league groups:2 cut:4",
            " · 2 groups · top 4 to a knockout · 8 players",
            ["Group A · ", "Group B · ", "Top cut · "],
        ),
        (
            "divisions groups:2",
            "Divisions · 1 up, 1 down · 8 players",
            ["Division 1 · ", "Division 2 · "],
        ),
    ],
)
async def test_an_events_page_has_its_style_and_every_phase(club, terms, summary, phases):
    await begin(club, terms, *MEMBERS)
    await build(club)
    site = club.sandbox.folder / "site"
    shown = pages(site)
    page = shown["events/1.html"]
    assert summary in page and summary in shown["events.html"]
    assert page.count("<figure>") == len(phases)
    assert all(f">{phase}Cup</" in page for phase in phases)
    assert broken_links(site) == []
