"""An entry in the staff's log."""

from dataclasses import dataclass, field
from datetime import datetime
from typing import Any


@dataclass(frozen=True, slots=True)
class AuditEntry:
    """One entry in a server's audit log: who changed what, when and why.

    People appear by player id alone, so that erasing a player erases them here too.
    """

    at: datetime
    action: str
    actor_id: int | None = None
    subject: str | None = None
    match_number: int | None = None
    player_id: int | None = None
    other_id: int | None = None
    before: dict[str, Any] = field(default_factory=dict)
    after: dict[str, Any] = field(default_factory=dict)
    reason: str | None = None
