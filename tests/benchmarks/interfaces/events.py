"""The tour's last part: leagues and brackets, up to the largest that there can be."""

import re

from ratings.events.styles.double import MOST_ENTRANTS
from tests.benchmarks.interfaces.meters import outcome
from tests.loopback.waiting import until

_LARGEST = f"({MOST_ENTRANTS} entrants)"


async def seed(tour, turn):
    names = ", ".join(player.name for player in tour.regulars(16))
    await tour.slash(tour.admin, "seed", names=names, says="seed.heading", note="(16 names)")


async def small_league(tour, turn):
    admin = tour.admin
    post, (one, two, three, four) = await _sign_up(tour, f"League {turn}", "league", 4)
    await tour.click(four, post, "button.leave_event", says="event.left")
    await tour.slash(admin, "event add", player=four.name, says="event.added")
    preview = await tour.slash(admin, "event start")
    form = await tour.click(admin, preview, "button.move_seed")
    preview = await tour.time("(form) seed_move", admin.submit(form, "4 1", preview))
    await tour.click(admin, preview, "button.start", says="event.started")
    await tour.click(one, await tour.slash(one, "event show", note="(league)"), "button.my_matches")
    await outcome(await one.slash("report", opponent=two, score="2-1"))
    receipt = await outcome(await one.slash("report", opponent=three, score="2-0"))
    await tour.click(one, receipt, "button.not_event")
    forfeit = await tour.slash(admin, "event forfeit", player=two.name, opponent=three.name)
    await tour.click(admin, forfeit, "button.undo_forfeit", says="event.forfeit_undone")
    await tour.slash(admin, "event drop", player=four.name, says="event.dropped")
    ended = await tour.click(admin, await tour.slash(admin, "event finish"), "button.finish")
    await tour.click(admin, ended, "button.resume", says="event.resumed")
    await tour.slash(admin, "event cancel")


async def corrected_bracket(tour, turn):
    """A semi-final is taken back after the final has been played."""
    admin, seen = tour.admin, len(tour.home.posts)
    _, (one, two, _) = await _sign_up(tour, f"Cup {turn}", "single", 3)
    preview = await outcome(await admin.slash("event start"))
    await tour.click(admin, preview, "button.start", says="event.started")
    call = await until(lambda: next((p for p in tour.home.posts[seen:] if two.id in p.pinged), 0))
    form = await tour.click(two, call, "button.report_score")
    receipt = await tour.time("(form) fixture_score", two.submit(form, "2-1", call))
    await outcome(await one.slash("report", opponent=two, score="2-0"))
    number = int(re.search(r"#(\d+)", receipt.text)[1])
    await tour.slash(admin, "event detach", match=number)
    shown = await outcome(await admin.slash("event show"))
    question = await tour.click(admin, shown, "button.review")
    await tour.click(admin, question, "button.keep_bracket", says="event.kept")
    await tour.slash(admin, "event attach", match=number)


async def look_back(tour, turn):
    player = tour.busiest
    await tour.click(player, await tour.slash(player, "event list"), "button.next")
    await tour.time("autocomplete: event", player.complete("event show", "event", "cu"))


async def largest_bracket(tour, turn):
    """Newcomers are seeded as they join, so the first meets the last."""
    admin, name = tour.admin, "Open"
    _, players = await _sign_up(tour, name, "double", MOST_ENTRANTS)
    preview = await tour.slash(admin, "event start", note=_LARGEST)
    preview = await tour.click(admin, preview, "button.next", note=_LARGEST)
    await tour.click(admin, preview, "button.start", says="event.started", note=_LARGEST)
    first_round = list(zip(players, reversed(players), strict=True))[: len(players) // 2]
    for number, (one, two) in enumerate(first_round):
        receipt = await tour.slash(
            one, "report", opponent=two, score="2-1", note="(fills a fixture)"
        )
        assert "Not an event match" in receipt.buttons
        if number % 6 == 0:
            shown = await tour.slash(one, "event show", note=_LARGEST)
            assert shown.files
            await tour.click(one, shown, "button.next", note=_LARGEST)
    await outcome(await admin.slash("event cancel"))


async def event_history(tour, turn):
    """Enough matches in one event to fill more than a page."""
    admin, name = tour.admin, "Long league"
    _, (player, *others) = await _sign_up(tour, name, "league", 16)
    preview = await outcome(await admin.slash("event start"))
    await tour.click(admin, preview, "button.start", says="event.started")
    for other in others:
        await outcome(await player.slash("report", opponent=other, score="2-1"))
    history = await tour.slash(player, "history", event=name, note="(one event)")
    await tour.click(player, history, "button.next")
    await outcome(await admin.slash("event cancel"))


async def _sign_up(tour, name, style, entrants):
    post = await tour.slash(tour.admin, "event create", name=name, style=style)
    players = [tour.newcomer() for _ in range(entrants)]
    for player in players:
        await tour.click(player, post, "button.join", says="event.joined")
    return post, players


# Each stop, and how many times it is made.
STOPS = {
    seed: 20,
    small_league: 6,
    corrected_bracket: 6,
    look_back: 20,
    event_history: 1,
    largest_bracket: 1,
}
