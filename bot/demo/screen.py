"""Discord's messages as plain text."""

import re
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

from discord import ComponentType
from simcord import Env
from simcord.backend.models import Message

from bot.text.i18n import Words

_MARKUP = re.compile(
    r"\\(?P<escaped>\W|_)|\*\*|`"
    r"|<(?P<command>/[\w ]+):\d+>|<(?P<kind>@&|@|#|t:)(?P<id>\d+)(?::\w)?>"
)


class Screen:
    """Shows one server's messages, each once and again whenever it is edited."""

    def __init__(self, env: Env, guild_id: int, words: Words, downloads: Path) -> None:
        self._backend = env.backend
        self._guild_id = guild_id
        self._words = words
        self._downloads = downloads
        self._seen: dict[int, object] = {}

    def messages(self) -> list[Message]:
        """List the server's messages, oldest first."""
        channels = (c.id for c in self._backend.channels.values() if c.guild_id == self._guild_id)
        found = (
            m for channel in channels for m in self._backend.messages.get(channel, {}).values()
        )
        return sorted(found, key=lambda message: message.id)

    def refresh(self) -> list[str]:
        """Show what has appeared or changed since the last look."""
        seen = set(self._seen)
        return ["\n".join(self._lines(message, message.id in seen)) for message in self.changed()]

    def changed(self) -> list[Message]:
        """List the messages that are new or edited since the last look, and mark them as seen."""
        found = []
        for message in self.messages():
            state = message.content, message.embeds, message.components, message.attachments
            if state != self._seen.get(message.id):
                found.append(message)
                self._seen[message.id] = tuple(part[:] for part in state)
        return found

    def _lines(self, message: Message, edited: bool) -> Iterator[str]:
        words, origin = self._words, message.interaction_metadata
        if not origin:
            yield f"#{self._backend.channels[message.channel_id].name}"
        if origin and message.is_ephemeral:
            yield words("demo.private", name=origin["user"]["username"])
        if edited:
            yield words("demo.edited")
        if message.content:
            yield self._plain(message.content)
        for embed in message.embeds:
            yield from (f"│ {line}".rstrip() for line in self._embed(embed).splitlines())
        for menu in menus(message):
            chosen = (option["label"] for option in menu["options"] if option.get("default"))
            yield words("demo.menu", label=next(chosen, menu["placeholder"]))
        if labels := [f"[{button['label']}]" for button in buttons(message)]:
            yield " ".join(labels)
        for link in _usable(message, ComponentType.button):
            if link.get("url"):
                yield f"{link['label']}: {link['url']}"
        for attachment in message.attachments:
            yield words("demo.saved", path=self._save(attachment))

    def _embed(self, embed: dict[str, Any]) -> str:
        parts = [self._plain("\n".join(filter(None, (embed["title"], embed.get("description")))))]
        parts += [self._plain(f"{f['name']}\n{f['value']}") for f in embed.get("fields", [])]
        parts += [embed.get("footer", {}).get("text")]
        return "\n\n".join(filter(None, parts))

    def _plain(self, text: str) -> str:
        return _MARKUP.sub(lambda found: found["escaped"] or self._resolve(found), text)

    def _resolve(self, found: re.Match[str]) -> str:
        if not found["kind"]:
            return found["command"] or ""
        number = int(found["id"])
        if found["kind"] == "t:":
            return f"{datetime.fromtimestamp(number, UTC):%Y-%m-%d %H:%M} UTC"
        roles = self._backend.guilds[self._guild_id].roles
        by_kind = {"@": self._backend.users, "@&": roles, "#": self._backend.channels}
        known: Any = by_kind[found["kind"]]
        return found["kind"][0] + (known[number].name if number in known else "?")

    def _save(self, attachment: dict[str, Any]) -> Path:
        folder = self._downloads / str(attachment["id"])
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / str(attachment["filename"])
        path.write_bytes(self._backend.cdn.get(attachment["url"]) or b"")
        return path


def buttons(message: Message) -> list[dict[str, Any]]:
    """List a message's buttons that can be pressed, which a link's cannot."""
    return [each for each in _usable(message, ComponentType.button) if not each.get("url")]


def menus(message: Message) -> list[dict[str, Any]]:
    """List a message's select menus that can be used."""
    return _usable(message, ComponentType.select)


def _usable(message: Message, kind: ComponentType) -> list[dict[str, Any]]:
    parts = (part for row in message.components for part in row["components"])
    return [part for part in parts if part["type"] == kind.value and not part.get("disabled")]
