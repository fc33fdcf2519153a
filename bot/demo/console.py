"""The demo's lines: slash commands, and the few verbs that stand in for a mouse and a clock."""

import logging
import re
from datetime import timedelta
from pathlib import Path

import simcord
from simcord.backend.errors import BackendError

from bot.demo import commands
from bot.demo.sandbox import Guild, Sandbox
from bot.demo.screen import Screen, buttons, menus
from bot.errors import UserError
from bot.text.i18n import Words

log = logging.getLogger(__name__)

_UNITS = {"s": "seconds", "m": "minutes", "h": "hours", "d": "days"}
_LONGEST_WAIT = timedelta(days=1000)


class Console:
    """Runs the lines typed into the demo, as one member at a time, and shows what they cause."""

    def __init__(self, sandbox: Sandbox, guild: Guild, words: Words, downloads: Path) -> None:
        self.sandbox = sandbox
        self.guild = guild
        self.screen = Screen(sandbox.env, guild.handle.id, words, downloads)
        self.member = guild.member("alice")
        self.channel = guild.channels["general"]
        self.last: simcord.InteractionResult | None = None
        self._words = words

    async def run(self, line: str) -> str:
        """Run a line typed in the demo, and return the text to print. A bad one is a UserError."""
        note = await self.obey(line)
        return "\n\n".join(filter(None, [*self.screen.refresh(), note]))

    async def obey(self, line: str) -> str | None:
        """Run a line typed in the demo, and return the demo's own remark, not the bot's replies."""
        try:
            return await self._dispatch(line.strip())
        except (simcord.SetupError, BackendError) as refusal:
            raise UserError("demo.refused", cause=refusal) from None

    def explain(self, error: Exception) -> str:
        """Say why a line failed, so that the demo can go on to the next."""
        if isinstance(error, UserError):
            return self._words(error.key, **error.values)
        log.error("A line typed in the demo failed", exc_info=error)
        return self._words("demo.failed", cause=repr(error))

    async def _dispatch(self, line: str) -> str | None:
        verb, rest = commands.first_word(line)
        verbs = {
            "as": self._become,
            "in": self._move,
            "click": self._click,
            "choose": self._choose,
            "fill": self._fill,
            "menu": self._member_menu,
            "suggest": self._suggest,
            "wait": self._wait,
        }
        if verb.startswith("/"):
            return await self._slash(line)
        if verb in verbs and rest:
            return await verbs[verb](rest)
        if verb == "restart":
            await self.sandbox.restart()
            return self._words("demo.restarted")
        if verb == "help":
            return self._words("demo.help")
        raise UserError("demo.unknown_line", line=line)

    async def _slash(self, line: str) -> str | None:
        invocation = commands.parse(line, self.sandbox.env)
        if invocation.path not in self.member.available_commands(self.channel):
            raise UserError("demo.hidden_command")
        invocation.require_complete()
        options = invocation.options(self.guild)
        await self.sandbox.env.settle()
        self.last = await self.member.slash(self.channel, invocation.path, **options)
        return None

    async def _suggest(self, line: str) -> str | None:
        invocation = commands.parse(line, self.sandbox.env)
        if not invocation.typed:
            raise UserError("demo.unknown_line", line=line)
        option, text = invocation.typed.popitem()
        filled = invocation.options(self.guild)
        await self.sandbox.env.settle()
        offers = await self.member.autocomplete(
            self.channel, invocation.path, option, text, **filled
        )
        return "\n".join(f"{offer['name']}  →  {offer['value']}" for offer in offers)

    async def _become(self, name: str) -> str | None:
        self.member = commands.member_named(name.strip("\"'"), self.guild)
        return None

    async def _move(self, name: str) -> str | None:
        self.channel = commands.channel_named(name, self.guild)
        return None

    async def _click(self, label: str) -> str | None:
        wanted = label.strip("\"'[]").casefold()
        for message in reversed(self.screen.messages()):
            for button in buttons(message):
                if button["label"].casefold() == wanted and message.visible_to(self.member.id):
                    shown = simcord.ResponseMessage(self.sandbox.env, message)
                    self.last = await self.member.click(shown, custom_id=button["custom_id"])
                    return self._opened_form()
        raise UserError("demo.no_button", name=self.member.name, label=label)

    async def _choose(self, label: str) -> str | None:
        wanted = label.strip("\"'").casefold()
        for message in reversed(self.screen.messages()):
            found = [
                (len(option["label"]), option["value"], menu["custom_id"])
                for menu in menus(message)
                for option in menu["options"]
                if option["label"].casefold().startswith(wanted)
            ]
            if found and message.visible_to(self.member.id):
                _, value, menu_id = min(found)
                shown = simcord.ResponseMessage(self.sandbox.env, message)
                self.last = await self.member.select(shown, [value], custom_id=menu_id)
                return None
        raise UserError("demo.no_option", name=self.member.name, label=label)

    async def _member_menu(self, text: str) -> str | None:
        name, label = commands.split(text)
        entries = commands.member_menu(self.sandbox.env)
        if not (entry := entries.get(label.casefold())):
            raise UserError("demo.bad_choice", name="menu", known=", ".join(entries))
        target = commands.member_named(name, self.guild)
        await self.sandbox.env.settle()
        self.last = await self.member.context_menu(self.channel, entry, target)
        return self._opened_form()

    def _opened_form(self) -> str | None:
        if not (form := self.last and self.last.modal):
            return None
        labels = [part["label"] for part in form["components"]]
        key = "demo.form_with_member" if len(labels) > 1 else "demo.form"
        return self._words(key, label=" / ".join(labels))

    async def _fill(self, text: str) -> str | None:
        if not self.last or not (form := self.last.modal):
            raise UserError("demo.no_form")
        *pickers, field = (part["component"]["custom_id"] for part in form["components"])
        answers: dict[str, object] = {}
        for picker in pickers:
            name, text = commands.split(text)
            answers[picker] = [commands.member_named(name, self.guild)]
        await self.sandbox.env.settle()
        self.last = await self.member.submit_modal(self.last, answers | {field: text})
        return None

    async def _wait(self, text: str) -> str | None:
        text = commands.half_width(text)
        found = re.fullmatch(r"(?P<amount>[0-9]{1,7}(?:\.[0-9]+)?) ?(?P<unit>[smhd])", text)
        span = timedelta(**{_UNITS[found["unit"]]: float(found["amount"])}) if found else None
        if span is None or span > _LONGEST_WAIT:
            raise UserError("demo.bad_wait")
        await self.sandbox.wait(span)
        return self._words("demo.now", now=self.sandbox.env.now())
