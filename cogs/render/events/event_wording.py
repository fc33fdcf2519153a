"""An event's terms and results, in words."""

from bot.league.events.fixtures import Opening
from bot.league.events.rounds import round_name
from bot.league.events.viewing import EventView
from bot.text.i18n import Words
from cogs.render import text
from cogs.render.limits import BUTTON_LABEL
from ratings.events.meetings import NOBODY, Meeting, Status
from ratings.formats import Format


def title(view: EventView, words: Words) -> str:
    return text.titled(text.plain(view.event.name), view.ladder, words)


def terms(view: EventView, words: Words) -> str:
    """Sum an event up in a line: its style, size and formats."""
    event = view.event
    return text.join(
        " · ",
        words(f"choices.{event.style}") if event.style else words("event.imported"),
        words("event.players", count=len(view.state.field) or len(view.finishes))
        if event.style or view.finishes
        else None,
        event.terms.format and text.match_format(Format.parse(event.terms.format), words),
        words("event.finals", format=text.match_format(Format.parse(event.terms.finals), words))
        if event.terms.finals
        else None,
    )


def opening_label(opening: Opening, words: Words) -> str:
    """Name a fixture on a button, by its event and round."""
    in_round = round_name(opening.meeting.fixture, words)
    return f"{text.clip(opening.state.event.name, BUTTON_LABEL // 2)} · {in_round}"


def name(view: EventView, seed: int, words: Words) -> str:
    return text.listed_name(view.player(seed), words)


def versus(view: EventView, meeting: Meeting, words: Words) -> str:
    """Write a fixture with its round, its players and any result."""
    in_round = round_name(meeting.fixture, words)
    return words("labelled", label=in_round, value=outcome(view, meeting, words))


def outcome(view: EventView, meeting: Meeting, words: Words) -> str:
    """Write a fixture's players with any result."""
    one, two = name(view, meeting.one, words), name(view, meeting.two, words)
    given = meeting.outcome
    if given and given.scores:
        line = f"{one} **{given.score_of(meeting.one)}-{given.score_of(meeting.two)}** {two}"
    elif meeting.winner == NOBODY:
        line = words("event.both_forfeited", one=one, two=two)
    elif meeting.beaten:
        winner, loser = name(view, meeting.winner, words), name(view, meeting.loser, words)
        line = words("event.by_forfeit", winner=winner, loser=loser)
    else:
        line = words("event.versus", one=one, two=two)
    if meeting.status is not Status.ON_HOLD:
        return line
    is_disputed = view.state.is_disputed(meeting.fixture.number)
    return words("event.disputed_mark" if is_disputed else "event.pending_mark", result=line)


def chance(share: float) -> str:
    """Write a chance, which for a player still in is never quite 0% or 100%."""
    if share < 0.01:
        return "<1%"
    return ">99%" if share > 0.99 else f"{share:.0%}"
