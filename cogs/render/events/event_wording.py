"""An event's terms and results, in words."""

from bot.league.events.rounds import round_name
from bot.league.events.viewing import EventView
from bot.text.i18n import Words
from cogs.render import text
from ratings.events.progress import NOBODY, Meeting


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
        f"ft{event.first_to}" if event.first_to else None,
        words("event.finals", first_to=event.finals_first_to) if event.finals_first_to else None,
    )


def name(view: EventView, seed: int, words: Words) -> str:
    return text.listed_name(view.player(seed), words)


def versus(view: EventView, meeting: Meeting, words: Words) -> str:
    """Write a fixture with its round, its players and any result."""
    one, two = name(view, meeting.one, words), name(view, meeting.two, words)
    outcome = meeting.outcome
    if outcome and outcome.scores:
        line = f"{one} **{outcome.score_of(meeting.one)}-{outcome.score_of(meeting.two)}** {two}"
    elif meeting.winner == NOBODY:
        line = words("event.both_forfeited", one=one, two=two)
    elif meeting.beaten:
        winner, loser = name(view, meeting.winner, words), name(view, meeting.loser, words)
        line = words("event.by_forfeit", winner=winner, loser=loser)
    else:
        line = words("event.versus", one=one, two=two)
    return words("labelled", label=round_name(view.event, meeting.fixture, words), value=line)


def chance(share: float) -> str:
    """Write a chance, which for a player still in is never quite 0% or 100%."""
    return "<1%" if share < 0.01 else ">99%" if share > 0.99 else f"{share:.0%}"
