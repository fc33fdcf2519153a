"""The tour's last part: a club brings a sheet with odd headers, and its members get their names."""

from tests.benchmarks.interfaces.meters import outcome

_ODD_SHEET = b"date,us,them,score\n2020-03-14,Aoi,Ren,3-1\n"
_SIMILAR_NAMES = b"""date,player1,player2,score
2020-03-15,Kai,Mio,3-1
2020-03-16,Kai,Mio.,3-2
2020-03-17,Kai,Sora,3-0
2020-03-18,Kai,Yuki,2-3
"""


async def choose_columns(tour, turn):
    admin = tour.away.member("admin")
    refusal = await outcome(await admin.slash("admin import", file=_ODD_SHEET))
    menus = await tour.click(admin, refusal, "button.choose_columns")
    await tour.click(admin, menus, "button.cancel", says="cancelled")
    refusal = await outcome(await admin.slash("admin import", file=_ODD_SHEET))
    menus = await tour.click(admin, refusal, "button.choose_columns")
    for column, menu in enumerate(menus.menus):
        menus = await tour.time("[menu] column", admin.pick(menus, menu, str(column)))
    preview = await tour.click(admin, menus, "button.preview_columns")
    await tour.click(admin, preview, "button.import_shown", says="import.done_one")


async def choose_an_event(tour, turn):
    admin = tour.away.member("admin")
    for event in ("tsu", "fever"):
        tour.bracket_sites.add_startgg("open", event)
    question = await tour.slash(admin, "admin import", note="url", url="start.gg/tournament/open")
    [menu] = question.menus
    preview = await tour.time("[menu] bracket_event", admin.pick(question, menu, "0"))
    await tour.click(admin, preview, "button.cancel", says="cancelled")


async def join_similar(tour, turn):
    admin = tour.away.member("admin")
    preview = await outcome(await admin.slash("admin import", file=_SIMILAR_NAMES))
    await tour.click(admin, preview, "button.import_then_similar", says="import.done")
    listing = await tour.slash(admin, "admin similar")
    done = await tour.click(admin, listing, "button.join_numbered", number=1)
    await tour.click(admin, done, "button.similar", says="similar.none")


async def close_the_season(tour, turn):
    """Giving a name to a member then changes a closed season, so it asks first."""
    admin = tour.away.member("admin")
    question = await outcome(await admin.slash("admin season start", name="Next"))
    await tour.click(admin, question, "button.start_season", says="season.started")


async def approve_claims(tour, turn):
    admin, member = tour.away.member("admin"), tour.away.member("veteran")
    await outcome(await member.slash("claim", name="Sora"), "claim.asked")
    docket = await tour.slash(admin, "mod claims")
    question = await tour.click(admin, docket, "button.approve_uncontested", count=1)
    done = await tour.click(
        admin, question, "button.go_ahead", says="names.done.claims_approve_one"
    )
    await tour.click(admin, done, "button.claims", says="claims.none")


async def tie_names(tour, turn):
    admin, member = tour.away.member("admin"), tour.away.member("founder")
    sheet = f"name,discord_id\nYuki,<@{member.id}>\n".encode()
    preview = await tour.slash(admin, "admin names", file=sheet)
    question = await tour.click(admin, preview, "button.tie_names")
    done = await tour.click(admin, question, "button.go_ahead", says="names.done.names_tie")
    question = await tour.click(admin, done, "button.undo_names")
    warning = await tour.click(admin, question, "button.untie")
    await tour.click(admin, warning, "button.go_ahead", says="names.done.names_undo")


# Each stop, and how many times it is made.
STOPS = {
    choose_columns: 1,
    choose_an_event: 1,
    join_similar: 1,
    close_the_season: 1,
    approve_claims: 1,
    tie_names: 1,
}
