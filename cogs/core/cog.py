"""Our cogs' base, which adds to discord.py's: buttons, jobs, and descriptions from the locales."""

import inspect
import json
from collections.abc import Callable, Coroutine, Iterator
from functools import partial
from types import ModuleType
from typing import Any

from discord import AppCommandType, app_commands
from discord.ext import commands

from bot.app.client import Bot
from cogs.core.call import Call
from cogs.core.declare import Gate, describe_from_locales, translatable
from cogs.core.responder import Interaction

Handler = Callable[..., Coroutine[Any, Any, Any]]


class Cog(commands.Cog):
    """A cog that registers the buttons, menus and jobs declared on its methods."""

    def __init__(self, bot: Bot) -> None:
        self.bot = bot
        self.store = bot.store

    async def cog_load(self) -> None:
        """Describe the cog's commands, and register its buttons, menus and jobs."""
        for command in self.walk_app_commands():
            if isinstance(command, app_commands.Command):
                describe_from_locales(command)
        for handler in self.handlers():
            if declared := getattr(handler, "handles_button", None):
                name, gate = declared
                self.bot.components[name] = partial(_press, handler, gate)
            if task := getattr(handler, "handles_task", None):
                self.bot.add_job_handler(task, partial(handler, self.bot))
            if key := getattr(handler, "handles_member_menu", None):
                entry = app_commands.ContextMenu(name=translatable(key), callback=handler)
                self.bot.tree.add_command(entry)

    async def cog_unload(self) -> None:
        """Unregister the cog's buttons, menus and jobs."""
        for handler in self.handlers():
            if declared := getattr(handler, "handles_button", None):
                name, _ = declared
                del self.bot.components[name]
            if task := getattr(handler, "handles_task", None):
                del self.bot.scheduler.handlers[task]
            if key := getattr(handler, "handles_member_menu", None):
                self.bot.tree.remove_command(translatable(key).message, type=AppCommandType.user)

    def handlers(self) -> Iterator[Handler]:
        """List the functions that may be marked as a button's or a job's."""
        return (method for _, method in inspect.getmembers(self, inspect.ismethod))


class GroupOwner(Cog):
    """A cog whose command group is filled from several modules.

    discord.py gives a group to one cog. So that /admin need not be one file, the commands,
    subgroups, buttons and jobs of its features are declared as plain functions in their modules.
    """

    group: app_commands.Group
    features: tuple[ModuleType, ...]

    def __init__(self, bot: Bot) -> None:
        super().__init__(bot)
        for module in self.features:
            members = vars(module).values()
            subgroups = [each for each in members if isinstance(each, app_commands.Group)]
            declared = [each for each in members if isinstance(each, app_commands.Command)]
            direct = [command for command in declared if command.parent not in subgroups]
            for subgroup in subgroups:
                self.group.add_command(subgroup)
            for command in direct:
                self.group.add_command(command)

    def handlers(self) -> Iterator[Handler]:
        """List the functions of this group's modules, among which to find buttons and jobs."""
        for module in self.features:
            yield from (function for _, function in inspect.getmembers(module, inspect.isfunction))


async def _press(
    handler: Handler, gate: Gate, interaction: Interaction, arguments: str, *typed: object
) -> None:
    try:
        await handler(await gate.enter(interaction), *json.loads(arguments), *typed)
    except Exception as error:
        await Call.of(interaction).fail(error)
