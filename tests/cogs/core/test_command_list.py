"""Discord checks the command list only when it arrives, translations included."""

import re
from pathlib import Path

from discord import AppCommandType
from simcord.interactions import command_leaves

from bot.app.config import Settings
from bot.cli import main

ROOT = Path(__file__).parents[3]
DOCS = "\n".join(page.read_text(encoding="utf-8") for page in (ROOT / "docs").glob("*.md"))


async def commands(club, kind=AppCommandType.chat_input):
    tree = club.sandbox.bot.tree
    by_name = sorted(tree.get_commands(type=kind), key=lambda command: command.name)
    return [await each.get_translated_payload(tree, tree.translator) for each in by_name]


def walk(node):
    yield node
    for option in node.get("options") or []:
        yield from walk(option)


def longest(node, field):
    return max(map(len, [node[field], *(node.get(f"{field}_localizations") or {}).values()]))


async def test_the_payload_obeys_discords_rules(club):
    for command in await commands(club):
        size = 0
        for node in walk(command):
            options, choices = node.get("options") or [], node.get("choices") or []
            assert re.fullmatch(r"[a-z0-9_-]{1,32}", node["name"])
            assert not node.get("name_localizations")
            assert node["description_localizations"]["ja"] and longest(node, "description") <= 100
            assert len(options) <= 25 and len(choices) <= 25
            assert not (choices and node.get("autocomplete"))
            required = [bool(option.get("required")) for option in options]
            assert required == sorted(required, reverse=True)
            assert all(c["name_localizations"]["ja"] and longest(c, "name") <= 100 for c in choices)
            size += len(node["name"]) + longest(node, "description")
            size += sum(longest(choice, "name") + len(choice["value"]) for choice in choices)
        assert size <= 8000
        assert command["contexts"] == [0]


async def test_a_members_menu_is_in_both_languages_and_documented(club):
    entries = await commands(club, AppCommandType.user)
    assert [entry["name"] for entry in entries] == ["Player card", "Report a match"]
    for entry in entries:
        assert entry["name_localizations"]["ja"] and longest(entry, "name") <= 32
        assert entry["contexts"] == [0] and f"**{entry['name']}**" in DOCS


async def test_only_the_guilds_intent_is_used(club):
    assert [name for name, wanted in club.sandbox.bot.intents if wanted] == ["guilds"]


async def test_every_command_and_option_is_documented(club):
    rows = (ROOT / "docs" / "commands.md").read_text(encoding="utf-8").splitlines()
    for root in await commands(club):
        for path, command in command_leaves(root):
            options = (
                o["name"] if o.get("required") else f"[{o['name']}]"
                for o in command.get("options") or []
            )
            usage = " ".join([*path, *options])
            assert any(row.startswith(f"| `/{usage}` |") for row in rows), usage


async def test_every_server_setting_is_explained(club):
    [admin] = [command for command in await commands(club) if command["name"] == "admin"]
    [setup] = [node for node in walk(admin) if node["name"] == "setup"]
    assert [o["name"] for o in setup["options"] if f"| `{o['name']}` |" not in DOCS] == []


def test_every_verb_flag_and_variable_is_documented():
    example = (ROOT / ".env.example").read_text(encoding="utf-8")
    for name in map(str.upper, Settings.model_fields):
        assert name in DOCS and name in example
    for verb in main.list_commands(None):
        assert f"puyorank {verb}" in DOCS
        flags = (flag for param in main.get_command(None, verb).params for flag in param.opts)
        assert [flag for flag in flags if flag.startswith("--") and flag not in DOCS] == []
