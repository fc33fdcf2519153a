"""What an event's rounds are called."""

from bot.text.i18n import Words
from ratings.events.draw import Fixture, Section

_NAMED_ROUNDS = ("final", "semi_final", "quarter_final")


def round_name(fixture: Fixture, words: Words) -> str:
    """Name the round that a fixture is in."""
    match fixture.section:
        case Section.WINNERS | Section.LOSERS:
            key = "numbered" if fixture.rounds_left else "final"
            return words(f"round.{fixture.section}.{key}", number=fixture.round)
        case Section.KNOCKOUT if fixture.rounds_left < len(_NAMED_ROUNDS):
            return words(f"round.{_NAMED_ROUNDS[fixture.rounds_left]}")
        case Section.KNOCKOUT:
            return words("round.numbered", number=fixture.round)
    return words(f"round.{fixture.section}")
