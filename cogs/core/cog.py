"""Declaring commands, buttons and jobs. Their descriptions come from bot/locales."""

import json
from collections.abc import Awaitable, Callable
from functools import wraps
from typing import Any, TypeVar

import discord
from discord import app_commands
from discord.ext import commands

from bot.app.client import Bot
from bot.league.matches.receipts import LAST_NUMBER
from bot.store.jobs.records import Task
from bot.text.i18n import catalogue
from cogs.core.access import Access, of_command
from cogs.core.call import handle
from cogs.core.options import COMPLETIONS
from cogs.core.responder import Interaction

Method = Callable[..., Awaitable[Any]]
M = TypeVar("M", bound=Method)

# The usual text option: long enough for any name, and short enough to quote in a reply.
Text = app_commands.Range[str, 1, 100]
Name = app_commands.Range[str, 1, 32]
Reason = app_commands.Range[str, 1, 200]
MatchNumber = app_commands.Range[int, 1, LAST_NUMBER]


def slash(path: str, *, private: bool = True) -> Callable[[M], M]:
    """A command such as "admin ladder add". The method gets a Call, then the options."""
    return _marked(lambda cog, method: _add_command(cog, method, path, private))


def button(
    name: str, access: Access = "anyone", *, private: bool = True, opens_form: bool = False
) -> Callable[[M], M]:
    """A button or form. The method gets a Call, then the arguments given to `custom_id`."""

    def register(cog: Cog, method: Method) -> None:
        async def pressed(interaction: Interaction, arguments: str) -> None:
            await handle(
                interaction,
                access,
                private,
                lambda call: method(cog, call, *json.loads(arguments)),
                opens_form=opens_form,
            )

        cog.bot.components[name] = pressed

    return _marked(register)


def job(task: Task) -> Callable[[M], M]:
    """The handler of a scheduled task."""

    def register(cog: Cog, method: Method) -> None:
        cog.bot.scheduler.handlers[task] = lambda job, now: method(cog, job, now)

    return _marked(register)


class Cog(commands.Cog):
    """Unlike discord.py's own groups, this lets several cogs add to /admin and /mod."""

    def __init__(self, bot: Bot) -> None:
        self.bot = bot
        self.store = bot.store

    async def cog_load(self) -> None:
        for method in vars(type(self)).values():
            if register := getattr(method, "register_with", None):
                register(self, method)


def _marked(register: Callable[[Cog, Method], None]) -> Callable[[M], M]:
    def mark(method: M) -> M:
        vars(method)["register_with"] = register
        return method

    return mark


def _add_command(cog: Cog, method: Method, path: str, private: bool) -> None:
    *groups, name = path.split()
    access = of_command(path)

    @wraps(method)
    async def invoked(cog: Cog, interaction: Interaction, **options: object) -> None:
        await handle(interaction, access, private, lambda call: method(cog, call, **options))

    key = "_".join(path.split())
    command: app_commands.Command[Any, ..., None] = app_commands.Command(
        name=name, description=_described(f"commands.{key}.about"), callback=invoked.__get__(cog)
    )
    descriptions = {
        option.name: _described(f"commands.{key}.{option.name}", f"commands.options.{option.name}")
        for option in command.parameters
    }
    app_commands.describe(**descriptions)(command)
    for option in command.parameters:
        _offer_values(command, key, option)
    _parent(cog.bot, groups).add_command(command)


def _offer_values(
    command: app_commands.Command[Any, ..., None], key: str, option: app_commands.Parameter
) -> None:
    name = option.name
    if option.choices:
        choices = [
            app_commands.Choice(name=_described(f"choices.{choice.value}"), value=choice.value)
            for choice in option.choices
        ]
        app_commands.choices(**{name: choices})(command)
    typed = option.type in (
        discord.AppCommandOptionType.string,
        discord.AppCommandOptionType.integer,
    )
    if typed and (complete := COMPLETIONS.get(f"{key}.{name}") or COMPLETIONS.get(name)):
        command.autocomplete(name)(complete)


def _described(*keys: str) -> app_commands.locale_str:
    """The first of these keys that has a text."""
    english = catalogue("en")
    key = next((key for key in keys if key in english), keys[0])
    return app_commands.locale_str(english[key], key=key)


def _parent(bot: Bot, groups: list[str]) -> app_commands.CommandTree[Any] | app_commands.Group:
    parent: app_commands.CommandTree[Any] | app_commands.Group = bot.tree
    for depth, name in enumerate(groups, 1):
        group = parent.get_command(name)
        if not isinstance(group, app_commands.Group):
            about = _described(f"commands.{'_'.join(groups[:depth])}.about")
            group = app_commands.Group(name=name, description=about)
            # /mod stays visible to all, because Discord cannot know the server's staff role.
            if name == "admin":
                group.default_permissions = discord.Permissions(manage_guild=True)
            parent.add_command(group)
        parent = group
    return parent
