"""How much time, memory and priority a worker's job may take."""

from dataclasses import dataclass


@dataclass(frozen=True, slots=True)
class Limits:
    """The time and memory that a child process may use.

    `seconds` is for a computation or a site, and `draw_seconds` for a picture.
    """

    seconds: float = 1800
    draw_seconds: float = 120
    megabytes: int = 4096
    # How long a worker with nothing to do keeps its memory.
    idle_seconds: float = 300
    # How far below the bot's its priority is, as for `nice`.
    niceness: int = 0


DEFAULT_LIMITS = Limits()
