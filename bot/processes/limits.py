"""How much time and memory a worker's job may take."""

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


DEFAULT_LIMITS = Limits()
