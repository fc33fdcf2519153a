"""Giving commands the descriptions in locales/<language>/commands.toml."""

from typing import Any

from discord import app_commands

from bot.text.i18n import catalogue


def describe_from_locales(
    command: app_commands.Command[Any, ..., Any],
) -> None:
    """Describe a command, its options and their choices in English, and mark them for translation.

    `/mod void` is at `commands.mod_void.about`. Its option `match` is at `commands.mod_void.match`
    or else `commands.options.match`, and a choice is at `choices.<value>`.
    """
    own = "commands." + command.qualified_name.replace(" ", "_")
    command.description = catalogue("en")[f"{own}.about"]
    command.extras["key"] = f"{own}.about"
    descriptions = {}
    for option in command.parameters:
        key = f"{own}.{option.name}"
        if key not in catalogue("en"):
            key = f"commands.options.{option.name}"
        descriptions[option.name] = translatable(key)
        if choices := [
            app_commands.Choice(name=translatable(f"choices.{choice.value}"), value=choice.value)
            for choice in option.choices
        ]:
            app_commands.choices(**{option.name: choices})(command)
    app_commands.describe(**descriptions)(command)


def about_group(name: str) -> app_commands.locale_str:
    """Give a group's description. `name` is `admin_link` for `/admin link`."""
    return translatable(f"commands.{name}.about")


def translatable(key: str) -> app_commands.locale_str:
    """Give the English at `key`, marked for translation."""
    return app_commands.locale_str(catalogue("en")[key], key=key)
