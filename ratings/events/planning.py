"""Making an event's draw from how it is to be played."""

from ratings.events.draw import Draw, Phase, RoundWriter, StyleName, sources
from ratings.events.styles import STYLES


def make_draw(
    style: StyleName, entrants: int, first_to: int | None = None, finals_first_to: int | None = None
) -> Draw:
    """Pair the seeds of a new event, and give each fixture its format."""
    rounds, rules = RoundWriter(phase=0, first=0), STYLES[style]
    rules.pair(rounds, sources("seed", range(entrants)))
    fixtures = [
        it._replace(first_to=(finals_first_to or first_to) if rules.is_final(it) else first_to)
        for it in rounds.fixtures()
    ]
    return Draw([Phase(0, style)], fixtures)
