"""How and when an event is to be played, and whether that makes sense."""

from dataclasses import dataclass
from datetime import datetime

from bot.errors import UserError
from bot.store.events.records import Terms
from ratings.events.draw import Draw, Fixture, StyleName
from ratings.events.planning import make_draw, with_formats
from ratings.events.styles import STYLES
from ratings.formats import Format


@dataclass(frozen=True, slots=True)
class EventPlan:
    """An event's style, terms and times, as staff have chosen them."""

    style: StyleName
    terms: Terms
    starts_at: datetime | None = None
    deadline: datetime | None = None


def check(plan: EventPlan) -> None:
    """Refuse choices that do not go together, saying what would."""
    style, terms = STYLES[plan.style], plan.terms
    usual, finals = _formats(terms)
    if finals and style.HAS_TABLE:
        raise UserError("event.league_has_no_finals")
    if finals and usual and finals.games_to_win < usual.games_to_win:
        raise UserError("event.finals_shorter")
    if terms.finals_from and not finals:
        raise UserError("event.finals_from_alone")
    if terms.limit and terms.limit > style.MOST_ENTRANTS:
        raise UserError("event.limit_too_high", limit=style.MOST_ENTRANTS)
    if terms.repeat and not plan.starts_at:
        raise UserError("event.repeat_needs_start")
    if plan.deadline and not style.ANY_ORDER:
        raise UserError("event.only_leagues_have_deadlines")
    if plan.deadline and plan.starts_at and plan.deadline <= plan.starts_at:
        raise UserError("event.deadline_before_start")


def draw_for(style: StyleName, terms: Terms, entrants: int) -> Draw:
    return make_draw(style, entrants, *_formats(terms), terms.finals_from)


def formatted(draw: Draw, terms: Terms) -> list[Fixture]:
    """List a draw's fixtures, each in the format that the terms give it."""
    return with_formats(draw, *_formats(terms), terms.finals_from)


def _formats(terms: Terms) -> tuple[Format | None, Format | None]:
    usual, finals = (Format.parse(it) if it else None for it in (terms.format, terms.finals))
    return usual, finals
