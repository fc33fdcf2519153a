"""Making the commands that a message names clickable. `text.plain` keeps users' text out of it."""

import re
from collections.abc import Mapping
from copy import deepcopy

import discord

from cogs.render.limits import DESCRIPTION_LENGTH, EMBED_LENGTH, FIELD_LENGTH

# A command's id, by its full name.
CommandIds = Mapping[str, int]

_COMMAND = re.compile(
    r"""
    ```.*?``` | \\. |                                      # left as they are
    `(?P<example>/[^`]*)` | `[^`]*` |
    (?<![\w/<:.])(?P<bare>/[a-z_]+(?:[ ][a-z_]+){0,2})
    """,
    re.ASCII | re.DOTALL | re.VERBOSE,
)


def in_text(text: str, ids: CommandIds, limit: int) -> str:
    """Turn each `/command` into a mention, unless the text would then be over `limit`."""

    def mention(found: re.Match[str]) -> str:
        words = (found["example"] or found["bare"] or "").removeprefix("/").split(" ")
        for length in range(1, len(words) + 1):
            if (name := " ".join(words[:length])) in ids:
                rest = " ".join(words[length:])
                rest = f"`{rest}`" if rest and found["example"] else rest
                return f"</{name}:{ids[name]}> {rest}".rstrip()
        return found[0]

    linked = _COMMAND.sub(mention, text) if "/" in text else text
    return linked if len(linked) <= limit else text


def in_embed(card: discord.Embed, ids: CommandIds) -> discord.Embed:
    """Turn each `/command` into a mention, in the parts of an embed that can show one."""
    parts = deepcopy(card.to_dict())
    if "description" in parts:
        parts["description"] = in_text(parts["description"], ids, DESCRIPTION_LENGTH)
    for field in parts.get("fields", []):
        field["value"] = in_text(field["value"], ids, FIELD_LENGTH)
    linked = discord.Embed.from_dict(parts)
    return linked if len(linked) <= EMBED_LENGTH else card
