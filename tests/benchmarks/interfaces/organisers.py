"""The tour's second half: what staff do, much of it to the whole history."""

from tests.benchmarks.interfaces.meters import outcome, posted

ANY_ADVICE = "rules.too_little rules.keep rules.recommended"
# A million matches do not fit in an attachment, which is found out only after the work.
ANY_EXPORT = "export.done export.too_big"


async def look_around(tour, turn):
    admin = tour.admin
    await tour.slash(admin, "admin setup", idle_days=90 + turn)
    await tour.click(admin, await tour.slash(admin, "mod log"), "button.next")
    await tour.click(admin, await tour.slash(admin, "mod disputes"), "button.next")
    await tour.slash(admin, "admin rules")
    await tour.slash(admin, "admin points")
    await tour.slash(admin, "admin imports")
    await tour.slash(admin, "admin link status")


async def moderate(tour, turn):
    admin, (one, two) = tour.admin, tour.regulars(2)
    await tour.insist(admin, "mod report", player=one.name, opponent=two.name, score="3-1")
    await tour.slash(admin, "mod ban", player=one.name, says="ban.done")
    await tour.slash(admin, "mod unban", player=one.name, says="ban.lifted")
    await tour.slash(admin, "mod hide", player=one.name, says="restriction.hidden")
    await tour.slash(admin, "mod unhide", player=one.name, says="restriction.shown")
    for allowed, says in (
        (False, "restriction.may_not_dispute"),
        (True, "restriction.may_dispute"),
    ):
        await tour.slash(admin, "mod may_dispute", player=one.name, allowed=allowed, says=says)


async def decide_disputes(tour, turn):
    """Three of those that the players left waiting."""
    admin = tour.admin
    cases = [await outcome(await admin.slash("mod disputes"))]
    for _ in range(2):
        cases.append(await outcome(await admin.click(cases[-1], "Next")))
    upheld, voided, edited = cases
    await tour.click(admin, upheld, "button.uphold", says="mod.restored")
    await tour.click(admin, voided, "button.void", says="mod.voided")
    form = await tour.click(admin, edited, "button.edit")
    await tour.time("(form) verdict", admin.submit(form, "1-2", edited), "mod.edited")


async def record_twice(tour, turn):
    """The same match twice under one name, then under another that is merged into it."""
    admin, [opponent] = tour.admin, tour.regulars(1)
    player, alias = tour.newcomer(), tour.newcomer()
    for each in (player, alias):
        await outcome(await each.slash("report", opponent=opponent, score="3-1"))
    again = {"player": player.name, "opponent": opponent.name, "score": "3-1"}
    question = await tour.slash(admin, "mod report", **again, note="(asks first)")
    await tour.click(admin, question, "button.go_ahead", says="mod.moved")
    both = {"player": alias.name, "into": player.name}
    question = await tour.slash(admin, "mod merge", **both, note="(asks first)")
    await tour.click(admin, question, "button.count_once", says="merge.counted_once_one")


async def ban_and_void(tour, turn):
    admin, cheat, [victim] = tour.admin, tour.newcomer(), tour.regulars(1)
    await outcome(await cheat.slash("report", opponent=victim, score="2-0"))
    question = await tour.slash(
        admin, "mod ban", player=cheat.name, void_unconfirmed=True, note="(asks first)"
    )
    await tour.click(admin, question, "button.void_reports", says="ban.voided_one")


async def correct_the_oldest(tour, turn):
    oldest = {"match": 1, "note": "(oldest match)"}
    result = {"score": f"{turn}-30", "format": "ft30"}
    await tour.insist(tour.admin, "mod void", **oldest, says="mod.voided")
    await tour.insist(tour.admin, "mod restore", **oldest, says="mod.restored")
    await tour.insist(tour.admin, "mod edit", **oldest, **result, says="mod.edited")


async def merge(tour, turn):
    one, two = tour.history.players[:2]
    await tour.insist(tour.admin, "mod merge", player=one, into=two, says="merge.done")
    await tour.slash(tour.admin, "mod unmerge", player=one, says="merge.undone")


async def change_rules(tour, turn):
    await tour.slash(tour.admin, "admin tune", says=ANY_ADVICE)
    proposal = await tour.slash(tour.admin, "admin rules", base=80.0, note="(preview)")
    await tour.click(tour.admin, proposal, "button.apply", says="rules.applied")


async def publish(tour, turn):
    admin = tour.away.member("admin")
    question = await tour.slash(admin, "admin site")
    published = await tour.click(admin, question, "button.agree_to_publish")
    invitation = await posted(tour.away, "button.show_my_name")
    await tour.click(admin, invitation, "button.show_my_name", says="publishing.you_are.named")
    await tour.click(admin, published, "button.site_zip")
    await tour.click(admin, published, "button.site_off", says="publishing.off_unhosted")


async def announce(tour, turn):
    preview = await tour.slash(tour.admin, "admin announce")
    await tour.click(tour.admin, preview, "button.post_now", says="weekly.posted")


async def export(tour, turn):
    await tour.slash(tour.admin, "admin export", says=ANY_EXPORT)
    await tour.slash(tour.busiest, "privacy export")


async def import_claim_and_undo(tour, turn):
    """The league's whole file, into a server that has no matches."""
    admin, data = tour.away.member("admin"), tour.history.file.read_bytes()
    preview = await outcome(await admin.slash("admin import", file=data))
    await tour.click(admin, preview, "button.cancel", says="cancelled")
    preview = await tour.slash(admin, "admin import", file=data)
    done = await tour.click(admin, preview, "button.import_shown", says="import.done")
    claimant = tour.away.member("claimant")
    await tour.slash(claimant, "claim", name=tour.history.players[0], says="claim.asked")
    await tour.click(
        admin, await posted(tour.away, "button.approve"), "button.approve", says="merge.done"
    )
    question = await tour.click(admin, done, "button.undo_import")
    await tour.click(admin, question, "button.remove_matches", says="import.undone")


async def link(tour, turn):
    host, guest = tour.admin, tour.spare.member("admin")
    tour.home.posts.clear()
    offer = await tour.slash(host, "admin link create", says="link.code")
    code = offer.content.split("`")[1].split()[-1]
    question = await tour.slash(guest, "admin link join", code=code)
    await tour.click(guest, question, "button.agree", says="link.applied")
    await tour.click(
        host, await posted(tour.home, "button.approve"), "button.approve", says="link.approved"
    )
    if turn % 2:
        await tour.slash(guest, "admin link leave", says="link.left")
    else:
        await tour.slash(host, "admin link remove", server=tour.spare.name, says="link.removed")


async def erase(tour, turn):
    """Staff then review the reason that they gave for one of the player's matches."""
    admin, player = tour.admin, tour.busiest
    match = {"player": player.name, "opponent": tour.history.players[1], "score": "41-40"}
    await outcome(await admin.slash("mod report", **match, reason="Played offline"))
    question = await tour.slash(player, "privacy delete")
    await tour.click(player, question, "button.cancel", says="cancelled")
    await tour.click(player, question, "button.delete", says="privacy.deleted")
    review = await tour.click(admin, await outcome(await admin.slash("mod log")), "button.review")
    await tour.click(admin, review, "button.clear_reason", says="mod.nothing_to_review")


async def new_season(tour, turn):
    question = await tour.slash(tour.admin, "admin season start", name="Spring")
    await tour.click(tour.admin, question, "button.start_season", says="season.started")


async def past_season(tour, turn):
    """A season that begins before every match, so that the whole history moves."""
    admin = tour.admin
    question = await tour.slash(admin, "admin season add", name="Past", start="1850-01-01")
    await tour.click(admin, question, "button.add_season", says="season.added")
    await tour.slash(admin, "admin season rename", season="Past", name="Old", says="season.renamed")
    question = await tour.slash(admin, "admin season remove", season="Old")
    await tour.click(admin, question, "button.remove_season", says="season.removed")


async def arrange(tour, turn):
    admin, home = tour.admin, tour.home
    await tour.slash(admin, "admin roles", role=home.role, threshold=6000)
    await tour.slash(admin, "admin ladder add", name="Tsu", says="ladder.added")
    await tour.slash(admin, "admin ladder rename", ladder="Tsu", name="Sun", says="ladder.renamed")
    await tour.slash(
        admin, "admin ladder channel", ladder="Sun", channel=home.channel, says="ladder.default_set"
    )
    await tour.slash(admin, "admin ladder archive", ladder="Sun", says="ladder.archived")


async def vouch(tour, turn):
    admin, home = tour.admin, tour.home
    await home.add_hidden_channel()
    question = await tour.slash(
        admin, "admin roles", role=home.role, threshold=5500, note="(asks first)"
    )
    await tour.click(admin, question, "button.vouch")


# Each stop, and how many times it is made.
STOPS = {
    look_around: 20,
    moderate: 20,
    decide_disputes: 6,
    record_twice: 20,
    ban_and_void: 20,
    correct_the_oldest: 1,
    merge: 1,
    change_rules: 1,
    announce: 1,
    publish: 1,
    export: 1,
    import_claim_and_undo: 1,
    link: 2,
    erase: 1,
    new_season: 1,
    past_season: 1,
    arrange: 1,
    vouch: 1,
}
