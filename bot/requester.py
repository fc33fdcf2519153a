"""Whose work the running task is doing, which decides whom it waits for and gives way to."""

from contextvars import ContextVar
from typing import NamedTuple

# Work for the operator, or for several servers at once.
NO_SERVER = 0


class Requester(NamedTuple):
    """Whose work it is. It is `background` if no user is waiting for it."""

    server_id: int = NO_SERVER
    background: bool = False


NOBODY = Requester()
# Set where an interaction or a scheduled job begins, so that use cases need not pass it on.
requester: ContextVar[Requester] = ContextVar("requester", default=NOBODY)
