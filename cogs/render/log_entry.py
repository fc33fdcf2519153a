"""An entry of the staff's log, in words."""

from bot.store.ladders.records import Server, ladder_label
from bot.store.players.records import Player
from bot.store.staff.records import AuditEntry
from bot.text.i18n import Words
from cogs.render import fields, text

_ABOUT_A_LADDER = ("import", "rules", "ladder_", "link_invite", "link_leave")


def show(entry: AuditEntry, people: dict[int, Player], server: Server, words: Words) -> str:
    """Word an entry of the staff's log: who did what, the values that changed, and the reason."""
    named = {"actor": entry.actor_id, "player": entry.player_id, "other": entry.other_id}
    show = text.name if entry.match_number else text.marked_name
    names = {
        role: show(people[player], words) if player in people else words("player.gone")
        for role, player in named.items()
    }
    if entry.actor_id is None:
        names["actor"] = words("operator.name")
    subject = _subject(entry, words)
    headline = words(f"audit.{entry.action}", number=entry.match_number, subject=subject, **names)
    changed = {key: new for key, new in entry.after.items() if entry.before.get(key, ...) != new}
    reason = entry.reason and words("mod.reason", reason=text.plain(" ".join(entry.reason.split())))
    terms = words("link.terms") if entry.action == "link_request" else None
    why = entry.before
    cause = words(why["cause"], **why["values"]) if "cause" in why else None
    return text.lines(
        [headline, *fields.listed(changed, server, words, entry.before), reason, terms, cause]
    )


def _subject(entry: AuditEntry, words: Words) -> str:
    subject = entry.subject or ""
    label = ladder_label(subject) if entry.action.startswith(_ABOUT_A_LADDER) else subject
    return text.plain(label) if isinstance(label, str) else label.worded(words)
