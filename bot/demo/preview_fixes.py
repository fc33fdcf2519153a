"""Where simcord's page differs from Discord's client in ways that a visitor would notice."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any
from unittest.mock import patch

from simcord.preview import _commands, _dependencies, _markdown, _server

from bot.demo.commands import Spec


@contextmanager
def mentions_in_embeds() -> Iterator[None]:
    """Show a mention in an embed's description or field as a name, not as a raw id.

    A command is named even to a member who may not use it.
    """
    may_see = _dependencies._DependencyRead.entity

    def entity(read: Any, kind: str, identity: Any) -> bool:
        return kind == "command" or may_see(read, kind, identity)

    policies = _markdown._FIELD_POLICIES
    allowed = {
        part: policies[part] | {"mentions": True, "commands": True}
        for part in ("embed_description", "embed_field_value")
    }
    with (
        patch.dict(policies, allowed),
        patch.object(_dependencies._DependencyRead, "entity", entity),
    ):
        yield


@contextmanager
def picker_in(locale: str) -> Iterator[None]:
    """Describe the picker's commands, options and choices in `locale`."""
    untranslated = _commands.entry_for_leaf

    def translate(shown: Spec, spec: Spec, key: str) -> None:
        shown[key] = (spec.get(f"{key}_localizations") or {}).get(locale, shown[key])

    def entry_for_leaf(command: Any, path: list[str], leaf: Any) -> Spec:
        entry = untranslated(command, path, leaf)
        translate(entry, leaf, "description")
        for option, spec in zip(entry["options"], leaf.get("options") or [], strict=True):
            translate(option, spec, "description")
            for choice, named in zip(option["choices"], spec.get("choices") or [], strict=True):
                translate(choice, named, "name")
        return entry

    with patch.object(_commands, "entry_for_leaf", entry_for_leaf):
        yield


@contextmanager
def enter_and_scrolling() -> Iterator[None]:
    """Serve `page.js` as the page's script. It loads simcord's own under another name."""
    scripts = {"/app.js": str(Path(__file__).with_name("page.js")), "/simcord.js": "app.js"}
    with patch.dict(_server.PreviewServer._STATIC_FILES, scripts):
        yield
