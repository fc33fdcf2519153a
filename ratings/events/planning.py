"""Making an event's draw from how it is to be played."""

from ratings.events.draw import Draw, Fixture, Phase, RoundWriter, Section, StyleName, sources
from ratings.events.styles import STYLES
from ratings.formats import Format

# How many of each section's last rounds are played once this many entrants are left.
_LAST_ROUNDS = {
    4: {Section.KNOCKOUT: 2, Section.WINNERS: 1, Section.LOSERS: 2},
    6: {Section.KNOCKOUT: 3, Section.WINNERS: 2, Section.LOSERS: 3},
    8: {Section.KNOCKOUT: 3, Section.WINNERS: 2, Section.LOSERS: 4},
}


def make_draw(
    style: StyleName,
    entrants: int,
    format: Format | None = None,
    finals: Format | None = None,
    finals_from: int | None = None,
) -> Draw:
    """Pair the seeds of a new event, and give each fixture its format."""
    rounds = RoundWriter(phase=0, first=0)
    STYLES[style].pair(rounds, sources("seed", range(entrants)))
    paired = Draw([Phase(0, style)], rounds.fixtures())
    return paired._replace(fixtures=with_formats(paired, format, finals, finals_from))


def with_formats(
    draw: Draw, format: Format | None, finals: Format | None, finals_from: int | None
) -> list[Fixture]:
    """List a draw's fixtures in these formats. `finals` starts at the top `finals_from`, if set."""
    last_rounds = _LAST_ROUNDS[finals_from] if finals_from else {}

    def is_late(fixture: Fixture) -> bool:
        style = STYLES[draw.phases[fixture.phase].style]
        return style.is_final(fixture) or fixture.rounds_left < last_rounds.get(fixture.section, 0)

    return [
        it._replace(format=finals if finals and is_late(it) else format) for it in draw.fixtures
    ]
