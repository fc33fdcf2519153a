"""Counting how often each member asks for heavy things."""

import math
from datetime import datetime

from discord.app_commands import Cooldown

from bot.errors import UserError
from bot.league.request import Request

_MINUTE = 60


class Cooldowns:
    """Limits how often each member may ask for something costly, such as a picture.

    discord.py's cooldown decorator serves one command; this serves many, and buttons too.
    """

    def __init__(self, per_minute: int, refusal: str) -> None:
        self._per_minute = per_minute
        self._refusal = refusal
        self._by_member: dict[tuple[int, int], Cooldown] = {}
        self._swept_at = 0.0

    def spend(self, request: Request) -> None:
        """Count one use by a member or, over the limit, refuse it and say how long to wait."""
        self._sweep(request.now)
        member = request.server_id, request.account.id
        cooldown = self._by_member.setdefault(member, Cooldown(self._per_minute, _MINUTE))
        if (wait := cooldown.update_rate_limit(request.now.timestamp())) is not None:
            raise UserError(self._refusal, limit=self._per_minute, seconds=max(math.ceil(wait), 1))

    def _sweep(self, now: datetime) -> None:
        """Forget the members whose minute is over, or all of them if the clock was set back."""
        moment = now.timestamp()
        if abs(moment - self._swept_at) < _MINUTE:
            return
        self._by_member = {
            member: cooldown
            for member, cooldown in self._by_member.items()
            if moment > self._swept_at and cooldown.get_tokens(moment) < cooldown.rate
        }
        self._swept_at = moment
