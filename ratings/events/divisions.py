"""Leagues side by side, with players going up and down between editions."""

from collections.abc import Sequence

from ratings.events.styles import league

USUAL_SIZE = 8


def sizes(entrants: int, wanted: int | None, earlier: Sequence[int] = ()) -> list[int]:
    """Size the divisions, from the top. Each has at least two players, and at most a league's.

    All but the lowest keep their `earlier` sizes, so that gaps are filled from below.
    """
    kept: list[int] = []
    if wanted in (None, len(earlier)):
        for size in earlier[:-1]:
            if entrants - sum(kept) - size < 2:
                break
            kept.append(size)
        # With no number chosen, the lowest splits once it is half as large again as usual.
        if wanted is None and earlier:
            wanted = round((entrants - sum(kept)) / USUAL_SIZE)
        else:
            wanted = 1 if earlier else -(-entrants // USUAL_SIZE)
    rest = entrants - sum(kept)
    count = max(min(wanted or 1, rest // 2), -(-rest // league.MOST_ENTRANTS))
    each, extra = divmod(rest, count)
    return kept + [each + (number < extra) for number in range(count)]


def movers(division_sizes: Sequence[int], division: int, promote: int) -> tuple[int, int]:
    """Count those who go up from a division, and down. At most half of either side changes."""

    def across(upper: int) -> int:
        if not 0 <= upper < len(division_sizes) - 1:
            return 0
        return min(promote, division_sizes[upper] // 2, division_sizes[upper + 1] // 2)

    return across(division - 1), across(division)


def next_order(tables: Sequence[Sequence[int]], promote: int) -> list[int]:
    """List everyone in the order in which the next edition's divisions are filled."""
    order = [entrant for table in tables for entrant in table]
    division_sizes, line = [len(table) for table in tables], 0
    for division, size in enumerate(division_sizes):
        line += size
        _, down = movers(division_sizes, division, promote)
        order[line - down : line + down] = order[line : line + down] + order[line - down : line]
    return order
