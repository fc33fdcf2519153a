"""One row for each promise about long work, sharing a bot and fitting a small host."""

from typing import NamedTuple

from tests.benchmarks.interfaces import (
    bracket_addresses,
    footprint,
    neighbours,
    rate_limits,
    whole_history,
)
from tests.benchmarks.interfaces.meters import print_heading

ROWS = {
    "writer": neighbours.writer,
    "bulk": whole_history.import_and_void,
    "busy": whole_history.import_beside_rankings,
    "address": bracket_addresses.large_event,
    "export": neighbours.export,
    "career": neighbours.career,
    "cards": neighbours.cards,
    "storage": footprint.storage,
    "memory": footprint.memory,
    "site": neighbours.site,
    "calls": rate_limits.calls,
}


class Trial(NamedTuple):
    """`matches` is the size of the history in the `writer` row."""

    seed: int
    matches: int


async def measure(rows, trial):
    print_heading("Promise", "Measured", "Target", "Met", "Also")
    for row in rows:
        await ROWS[row](trial)
