"""Who is asking a use case for something."""

from dataclasses import dataclass
from datetime import datetime

from bot.league.quotas import DEFAULT_QUOTAS, Quotas
from bot.store.players.records import Account

# Whoever runs the command line. They are no member, and are never stored as a player.
OPERATOR = Account(0, "")


@dataclass(frozen=True, slots=True)
class Request:
    """The user, server, channel and time of a command, as a use case receives them.

    `agreed` is set once the user has read the change's warnings and chosen to go ahead.
    """

    server_id: int
    channel_id: int
    account: Account
    now: datetime
    agreed: bool = False
    quotas: Quotas = DEFAULT_QUOTAS
