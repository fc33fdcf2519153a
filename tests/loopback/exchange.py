"""One interaction, and all that the bot sent in answer."""

import asyncio
import json
import re
import time
from dataclasses import dataclass

from bot.text.i18n import LANGUAGES, Words
from tests.loopback.waiting import PATIENCE_SECONDS

_EPHEMERAL = 64
_COMMAND_MENTION = re.compile(r"<(/[a-z_ ]+):\d+>")
_PROGRESS = tuple(Words(language)("progress.working") for language in LANGUAGES)


@dataclass
class Message:
    """A message, form or list of choices, as it stood when the bot's request arrived."""

    payload: dict
    files: dict[str, bytes]
    arrived: float

    @property
    def content(self):
        """As it is read: a command's mention shows as its name."""
        return _COMMAND_MENTION.sub(r"\1", self.payload.get("content") or "")

    @property
    def text(self):
        return f"{self.content} {json.dumps(self.payload.get('embeds', []), ensure_ascii=False)}"

    @property
    def private(self):
        return bool(self.payload["flags"] & _EPHEMERAL)

    @property
    def pinged(self):
        return [int(user) for user in self.payload["allowed_mentions"].get("users", [])]

    @property
    def buttons(self):
        """Custom ids by label."""
        return {each["label"]: each["custom_id"] for each in self._controls if "label" in each}

    @property
    def menus(self):
        """Custom ids, from the top."""
        return [each["custom_id"] for each in self._controls if "options" in each]

    @property
    def _controls(self):
        return [each for row in self.payload.get("components") or [] for each in row["components"]]


class Exchange:
    def __init__(self, payload):
        self.payload = payload
        self.id = int(payload["id"])
        self.sent = time.perf_counter()
        self.acknowledged = None
        self.deferred = False
        # The message that `@original` means.
        self.original = payload.get("message")
        self.replies = []
        self.progress = []
        self._replied = asyncio.Event()

    def note(self, reply):
        is_progress = reply.text.startswith(_PROGRESS)
        (self.progress if is_progress else self.replies).append(reply)
        self._replied.set()

    async def reply(self, wanted=lambda reply: True):
        """The first reply that is `wanted`. A deferral is not one, nor is word of progress."""
        async with asyncio.timeout(PATIENCE_SECONDS):
            while not (found := next(filter(wanted, self.replies), None)):
                self._replied.clear()
                await self._replied.wait()
        return found
