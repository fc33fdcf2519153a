"""Playing an event's fixtures: the score form, a player's own list, and /event forfeit."""

from discord import app_commands

from bot.errors import UserError
from bot.league.events import choosing, fixtures, viewing
from bot.league.events.fixtures import FixtureId
from bot.league.events.viewing import EventView
from bot.league.matches.reporting import Report
from bot.league.players import people
from bot.league.standings import forecasting
from cogs.core import reporting
from cogs.core.call import Call
from cogs.core.declare import button, open_to
from cogs.core.options import EventOption, PersonOption
from cogs.core.responder import Interaction
from cogs.render import text
from cogs.render.events import event_notices, event_overview, event_wording
from cogs.render.reply import Button, Reply, custom_id, embed
from ratings.score import parse_result


@button("fixture_form", opens_form=True)
async def open_form(call: Call, event_id: int, called: list[int]) -> None:
    """Open the score form for the presser's fixture among those `called`, or else their next."""
    view, words = await viewing.view(call.store, call.guild.id, event_id), call.words
    seeds = await _own_seeds(call, view)
    candidates = [view.state.meetings[number] for number in called] + view.state.playable
    own = [it for it in candidates if any(map(it.has, seeds)) and min(it.one, it.two) >= 0]
    if not own:
        raise UserError("event.nothing_for_you", name=view.event.name)
    meeting = own[0]
    opponent = view.player(meeting.two if meeting.one in seeds else meeting.one)
    first_to = view.event.format_of(meeting.fixture) or 1
    answered = custom_id("fixture_score", event_id, meeting.fixture.number, opponent.id, first_to)
    title = text.clip(words("event.form_title", opponent=opponent.shown_name(words)), 45)
    await reporting.ask_for_score(call, answered, title, first_to)


@button("fixture_score")
async def take_score(
    call: Call, event_id: int, number: int, opponent_id: int, first_to: int, typed: str
) -> None:
    event = await choosing.by_id(call.store.reader, call.guild.id, event_id)
    opponent = await people.by_id(call.store, call.guild.id, opponent_id)
    result = parse_result(typed, first_to=first_to)
    report = Report(call.interaction.id, opponent, result, fixture=FixtureId(event.id, number))
    await reporting.submit(call, await call.ladder_by_id(event.ladder_id), report)


@button("event_mine")
async def list_own(call: Call, event_id: int) -> None:
    view, words = await viewing.view(call.store, call.guild.id, event_id), call.words
    seeds = await _own_seeds(call, view)
    due = [meeting for meeting in view.state.playable if any(map(meeting.has, seeds))]
    if not due:
        raise UserError("event.nothing_for_you", name=view.event.name)
    if view.event.style == "league":
        opponents = event_overview.remaining_opponents(view, seeds[0], words)
        reply = Reply(
            embed=embed(event_wording.title(view, words), words("event.yours", opponents=opponents))
        )
    else:
        players = view.state.players_of(due[0])
        field = await forecasting.field(call.store.reader, view.ladder.id, players, call.now)
        reply = event_notices.call_to_play(view, due, field, words)
        reply.text, reply.ping = None, ()
    await call.send(reply, private=True)


@app_commands.command()
@open_to("staff")
async def forfeit(
    interaction: Interaction,
    player: PersonOption,
    opponent: PersonOption | None = None,
    both: bool = False,
    event: EventOption | None = None,
) -> None:
    call = Call.of(interaction)
    absent = await call.player(player)
    other = await call.player(opponent) if opponent else None
    event = event or await choosing.the_only(
        call.store, call.guild.id, ["running"], absent.id if absent else None
    )
    if not absent or (opponent and not other):
        raise UserError("event.no_fixture", name=event.name)
    number = await fixtures.forfeit(call.store, call.request, event.id, absent, other, both)
    view = await viewing.view(call.store, call.guild.id, event.id)
    done = event_wording.versus(view, view.state.meetings[number], call.words)
    undo = Button(call.words("button.undo_forfeit"), custom_id("unforfeit", event.id, number))
    await call.send(Reply(text.lines([done, call.words("event.rates_nothing")]), buttons=[undo]))


async def _own_seeds(call: Call, view: EventView) -> list[int]:
    me = await call.player(call.request.account)
    return view.state.seeds_of(me.id) if me else []
