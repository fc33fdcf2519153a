"""The smaller messages of an event: its seeding, calls to play, and questions for staff."""

from discord import ButtonStyle

from bot.league.events import challenges
from bot.league.events.challenges import Challenge
from bot.league.events.rounds import round_name
from bot.league.events.seeding import Seeding
from bot.league.events.viewing import USUAL_FORMAT, EventPage, EventView
from bot.league.paging import Page
from bot.league.standings.forecasting import Field
from bot.store.ladders.records import Server
from bot.text.i18n import Words
from cogs.render import text
from cogs.render.events import event_wording
from cogs.render.limits import FIELD_LENGTH
from cogs.render.reply import (
    AMBER,
    Button,
    Reply,
    cancel_button,
    custom_id,
    embed,
    page_label,
    pager,
)
from ratings.events.progress import Meeting
from ratings.forecast import forecast

_SEEDS_A_PAGE = 32


def seeding_preview(seeding: Seeding, number: int, words: Words) -> Reply:
    event = seeding.event
    page = Page.nearest(number, len(seeding.players), _SEEDS_A_PAGE)
    lines = []
    for seed, player in list(enumerate(seeding.players, 1))[page.offset :][: page.size]:
        unrated = words("event.unrated") if player.id in seeding.unrated else None
        lines.append(text.join(" ", f"`{seed:>2}`", text.listed_name(player, words), unrated))
    start = custom_id("event_start", event.id, seeding.stamp)
    buttons = [
        Button(words("button.start"), start, ButtonStyle.success),
        Button(words("button.move_seed"), custom_id("seed_form", event.id)),
        *pager(page, words, "event_seeds", event.id),
        cancel_button(words),
    ]
    title = words("event.seeding", name=text.plain(event.name))
    footer = text.lines([page_label(page, words), words("event.seeding_hint")])
    return Reply(embed=embed(title, text.lines(lines), footer=footer), buttons=buttons)


def call_to_play(view: EventView, meetings: list[Meeting], field: Field, words: Words) -> Reply:
    """Ping the players of some fixtures, with each one's forecast."""
    event, fields, accounts = view.event, [], []
    for meeting in meetings:
        first_to = event.format_of(meeting.fixture)
        one, two = view.player(meeting.one), view.player(meeting.two)
        pair = field.strengths[one.id], field.strengths[two.id]
        chance = forecast(*pair, first_to or USUAL_FORMAT, field.constants).win_chance
        line = words(
            "event.forecast_line",
            one=text.listed_name(one, words),
            two=text.listed_name(two, words),
            chance1=event_wording.chance(chance),
            chance2=event_wording.chance(1 - chance),
        )
        stage = round_name(event, meeting.fixture, words)
        fields.append((text.join(" · ", stage, f"ft{first_to}" if first_to else None), line))
        accounts += [player.user_id for player in (one, two) if player.user_id]
    form = custom_id("fixture_form", event.id, [meeting.fixture.number for meeting in meetings])
    report = Button(words("button.report_score"), form, ButtonStyle.primary)
    card = embed(
        text.join(" · ", event_wording.title(view, words), words("event.your_turn")), fields=fields
    )
    return Reply(text.mentions(accounts), card, [report], ping=accounts)


def question_about(view: EventView, number: int | None, words: Words) -> Reply | None:
    """Ask about one fixture or, with no `number`, about the first that is undecided."""
    standing = sorted(challenges.standing(view.state), key=lambda it: it.result.review == "kept")
    for challenge in standing:
        if number in (None, challenge.result.fixture):
            return question(view, challenge, words)
    return None


def question(view: EventView, challenge: Challenge, words: Words) -> Reply:
    """Show staff what rests on a result that has been corrected, and let them choose."""
    challenger = challenge.result.challenger or 0
    if challenger >= 0:
        change = words("event.now_won_by", name=event_wording.name(view, challenger, words))
    else:
        change = words("event.now_unplayed")
    dependents = [event_wording.versus(view, meeting, words) for meeting in challenge.dependents]
    card = embed(
        words("event.challenge", name=text.plain(view.event.name)),
        text.lines([event_wording.versus(view, challenge.meeting, words), change]),
        [
            (words("event.dependents"), text.within(dependents, FIELD_LENGTH, words)),
            (words("event.choose"), words("event.choices")),
        ],
        colour=AMBER,
    )
    keep, rewrite = (
        custom_id("event_decide", view.event.id, challenge.result.fixture, challenge.stamp, choice)
        for choice in (False, True)
    )
    buttons = [
        Button(words("button.keep_bracket"), keep, ButtonStyle.primary),
        Button(words("button.rewrite_bracket"), rewrite, ButtonStyle.danger),
    ]
    return Reply(embed=card, buttons=buttons)


def listing(found: EventPage, server: Server, words: Words) -> Reply:
    lines = []
    for event in found.events:
        names = [text.listed_name(player, words) for player in found.champions[event.id][:3]]
        winners = f"🥇 {words('list_separator').join(names)}" if names else None
        day = text.day(event.finished_at, server) if event.finished_at else None
        state = winners or words(f"event.state.{event.stage}")
        lines.append(f"**{text.plain(event.name)}**\n{text.join(' · ', day, state)}")
    card = embed(words("event.list"), text.lines(lines), footer=page_label(found.page, words))
    return Reply(embed=card, buttons=pager(found.page, words, "event_list"))
