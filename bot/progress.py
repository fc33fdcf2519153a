"""Telling whoever waits for long work how far it has got."""

from collections.abc import Callable
from contextvars import ContextVar

# Set where an interaction begins, so that use cases need not pass it on. It must not block.
listener: ContextVar[Callable[[int, int], None] | None] = ContextVar("listener", default=None)


def report(done: int, total: int) -> None:
    """Tell whoever waits how far the current step of a long job has got.

    A different total, or a lower count, begins the next step.
    """
    if listen := listener.get():
        listen(done, total)
