"""What one server may hold, and how often one member may ask for heavy things."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Quotas:
    """The host's limits on what a server stores, and on how often a member asks for slow work.

    What a server stores is counted over all its ladders. The rates are per member and server.
    """

    matches: int = 2_000_000
    players: int = 500_000
    events: int = 100_000
    seasons: int = 2_000
    pictures_a_minute: int = 30
    tasks_a_minute: int = 15


DEFAULT_QUOTAS = Quotas()
