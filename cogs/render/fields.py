"""The values of settings and of audited changes, as people read them."""

from collections.abc import Mapping
from datetime import datetime
from typing import Any

from bot.store.ladders.records import Server
from bot.text.i18n import Words
from cogs.render import text
from ratings.formats import Format

DAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")


def value(field: str, stored: Any, server: Server, words: Words) -> str:
    """Word the stored value of a setting or an audited field."""
    if stored is None:
        return words("value.none")
    match field:
        case "post_channel" | "log_channel" | "channel":
            return f"<#{stored}>"
        case "staff_role":
            return f"<@&{stored}>"
        case "post_day":
            return words(f"choices.{DAYS[stored]}")
        case "language" | "confirmation" | "multiplier":
            return words(f"choices.{stored}")
        case "rating":
            return words(f"system.{stored}")
        case "winner_may_lose":
            return words("value.yes" if stored else "value.no")
        case "idle_days":
            return words("value.days", count=stored) if stored else words("value.never")
        case "format" | "finals" if stored:
            return text.match_format(Format.parse(stored), words)
        case "points_table" if not stored:
            return words("points.default_table")
        case "points_best":
            return words("points.best_only", count=stored) if stored else words("points.all")
        case "state":
            return words(f"state.{stored}")
        case "date":
            return text.minute(datetime.fromisoformat(stored), server)
    return f"{stored:.10g}" if isinstance(stored, float) else text.plain(stored)


def listed(
    values: Mapping[str, Any], server: Server, words: Words, before: Mapping[str, Any] | None = None
) -> list[str]:
    """Write settings or logged changes as `label: value` lines, with `old → new` where changed."""
    lines = []
    for field, stored in values.items():
        old = (before or {}).get(field, stored)
        shown = [value(field, each, server, words) for each in dict.fromkeys((old, stored))]
        lines.append(words("labelled", label=words(f"field.{field}"), value=" → ".join(shown)))
    return lines
