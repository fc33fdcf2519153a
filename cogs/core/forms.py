"""Forms with one text field, which can still be sent after the bot has restarted."""

from dataclasses import dataclass
from typing import Any
from weakref import WeakValueDictionary

import discord

from bot.app.client import Bot
from bot.league import drafts
from cogs.core.call import Call
from cogs.render.reply import custom_id

_SECONDS_KEPT = 24 * 60 * 60


@dataclass(frozen=True, slots=True)
class OpenForm:
    """`handler` is a button's id. That button's function gets what was typed as a last argument."""

    id: str
    handler: str
    title: str
    label: str
    example: str


class TextForm(discord.ui.Modal):
    def __init__(self, form: OpenForm, timeout: float | None) -> None:
        super().__init__(title=form.title, custom_id=form.id, timeout=timeout)
        self._handler = form.handler
        self._field: discord.ui.TextInput[Any] = discord.ui.TextInput(
            custom_id="text", placeholder=form.example, max_length=100
        )
        self.add_item(discord.ui.Label(text=form.label, component=self._field))
        _awaiting_answer[form.id] = self

    async def on_submit(self, interaction: discord.Interaction[Any]) -> None:
        """Pass what was typed to the form's handler."""
        name, _, arguments = self._handler.partition(":")
        await interaction.client.components[name](interaction, arguments, self._field.value)


_awaiting_answer: WeakValueDictionary[str, TextForm] = WeakValueDictionary()


async def show(call: Call, handler: str, title: str, label: str, example: str) -> None:
    """Open a form. Its button must be declared with `opens_form`."""
    form = OpenForm(custom_id("form", call.interaction.id), handler, title, label, example)
    await call.interaction.response.send_modal(TextForm(form, _SECONDS_KEPT))
    await drafts.keep(call.store, call.request, form)


async def reopen(bot: Bot) -> None:
    """Listen again for the forms that were opened shortly before the bot stopped."""
    for form in await drafts.every(bot.store, OpenForm):
        bot.add_view(TextForm(form, timeout=None))


def is_open(form_id: str) -> bool:
    """Tell whether a form is still being listened for."""
    form = _awaiting_answer.get(form_id)
    return form is not None and not form.is_finished()
