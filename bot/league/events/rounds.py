"""What an event's rounds are called."""

from bot.store.events.records import Event
from bot.text.i18n import Words
from ratings.events.layout import Fixture, Half

_NAMED_ROUNDS = ("final", "semi_final", "quarter_final")


def round_name(event: Event, fixture: Fixture, words: Words) -> str:
    """Name the round that a fixture is in."""
    if fixture.half not in (Half.WINNERS, Half.LOSERS):
        return words(f"round.{fixture.half}")
    if event.style == "double":
        key = "final" if fixture.is_final else "numbered"
        return words(f"round.{fixture.half}.{key}", number=fixture.round)
    if fixture.rounds_left < len(_NAMED_ROUNDS):
        return words(f"round.{_NAMED_ROUNDS[fixture.rounds_left]}")
    return words("round.numbered", number=fixture.round)
