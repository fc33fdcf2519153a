"""Answering one interaction in time, whatever has been sent for it so far."""

import asyncio
from contextlib import suppress

import aiohttp
import discord

from bot.app.client import Bot
from bot.errors import UserError
from bot.files.export import zipped
from bot.text.i18n import Words
from cogs.render.reply import Reply

Interaction = discord.Interaction[Bot]

# Discord takes 25 MiB in one request, whatever a server's limit. The message needs some of that.
_MOST_IN_A_REQUEST = 25 * 2**20 - 2**17
_SECONDS_BETWEEN_PROGRESS = 2
_UNREACHABLE = (discord.HTTPException, discord.RateLimited, aiohttp.ClientError, OSError)


class Responder:
    """Sends the replies to one interaction, as its first response, an edit or a follow-up."""

    def __init__(self, interaction: Interaction, *, private: bool) -> None:
        self.interaction = interaction
        self._command_ids = interaction.client.command_ids
        self._private = private
        self._thinking = False
        self._answered = False
        self._notice: discord.WebhookMessage | None = None
        self._turn = asyncio.Lock()

    async def defer(self) -> None:
        """Tell Discord that an answer is coming, unless it has had a response already."""
        async with self._turn:
            if not self.interaction.response.is_done():
                await self.interaction.response.defer(ephemeral=self._private)
                self._thinking = (
                    self.interaction.type is discord.InteractionType.application_command
                )

    async def show_notice(self, text: str) -> None:
        """Show a temporary status message, in place of a command's "thinking…" if it has one.

        A button's own message must survive a failure, so its presser gets a private note instead.
        """
        await self.defer()
        async with self._turn:
            if self._notice:
                await self._notice.edit(content=text)
            elif self._thinking:
                await self.interaction.edit_original_response(content=text)
            elif not self._answered:
                self._notice = await self.interaction.followup.send(text, ephemeral=True, wait=True)

    async def remove_notice(self) -> None:
        """Delete the private note, if one was sent. An answer replaces a placeholder by itself."""
        async with self._turn:
            if self._notice:
                await self._notice.delete()

    async def send(self, reply: Reply, *, private: bool | None = None) -> int | None:
        """Send a new message, and return its id."""
        private = self._private if private is None else private
        interaction = self.interaction
        async with self._turn:
            self._answered = True
            if not interaction.response.is_done():
                sent = await interaction.response.send_message(
                    **reply.as_new(self._command_ids), ephemeral=private
                )
                return sent.message_id
            thinking, self._thinking = self._thinking, False
            # The placeholder's privacy is fixed, and editing it would ping nobody.
            if thinking and private == self._private and not reply.ping:
                return (
                    await interaction.edit_original_response(**reply.as_edit(self._command_ids))
                ).id
            if thinking:
                await interaction.delete_original_response()
            message = await interaction.followup.send(
                **reply.as_new(self._command_ids), ephemeral=private, wait=True
            )
            return int(message.id)

    async def send_files(self, message: str, files: dict[str, bytes]) -> None:
        """Reply with files, zipped if need be."""
        await self.send(Reply(message, files=await self.fit_files(files)))

    @property
    def upload_limit(self) -> int:
        """Give the number of bytes that the files of one reply may come to."""
        return min(self.interaction.filesize_limit, _MOST_IN_A_REQUEST)

    async def fit_files(self, files: dict[str, bytes]) -> dict[str, bytes]:
        """Return the files as they are, or as one zip if they exceed the upload limit."""
        if sum(map(len, files.values())) <= self.upload_limit:
            return files
        packed = await asyncio.to_thread(zipped, files)
        if len(packed) > self.upload_limit:
            raise UserError("export.too_big", megabytes=self.upload_limit // 2**20)
        return {"puyorank.zip": packed}

    async def update(self, reply: Reply) -> None:
        """Replace the message whose button was pressed."""
        async with self._turn:
            self._answered = True
            if self.interaction.response.is_done():
                await self.interaction.edit_original_response(**reply.as_edit(self._command_ids))
            else:
                await self.interaction.response.edit_message(**reply.as_edit(self._command_ids))

    async def answer_privately(self, reply: Reply) -> None:
        """Replace a private message whose button was pressed, or else send a new private one."""
        message = self.interaction.message
        if message and message.flags.ephemeral:
            await self.update(reply)
        else:
            await self.send(reply, private=True)

    @property
    def owns_message(self) -> bool:
        """Tell whether the user pressed a button on a message that they asked for."""
        if not (message := self.interaction.message):
            return False
        origin = message.interaction_metadata
        return message.flags.ephemeral or bool(
            origin and origin.user.id == self.interaction.user.id
        )

    async def browse(self, reply: Reply) -> None:
        """Update the message for whoever asked for it; anyone else gets a copy of their own."""
        if not self.interaction.message:
            await self.send(reply)
        elif self.owns_message:
            await self.update(reply)
        else:
            await self.send(reply, private=True)


class ProgressNotice:
    """A message that shows how far a slow command has got.

    It is updated from a task of its own, so that the work never waits for Discord.
    """

    def __init__(self, responder: Responder, words: Words) -> None:
        self._responder = responder
        self.words = words
        self._step = self._done = self._total = 0

    def note(self, done: int, total: int) -> None:
        """Record how far a slow command has got, for the next edit of its progress message."""
        if total != self._total or done < self._done:
            self._step += 1
        self._done, self._total = done, total

    async def show(self) -> None:
        """Keep a notice current from a few seconds on, and remove it when cancelled."""
        shown = None
        try:
            while True:
                await asyncio.sleep(_SECONDS_BETWEEN_PROGRESS)
                if (text := self._text()) != shown:
                    shown = text
                    await asyncio.shield(self._try_showing(text))
        finally:
            if shown:
                with suppress(*_UNREACHABLE):
                    await self._responder.remove_notice()

    async def _try_showing(self, text: str) -> None:
        with suppress(*_UNREACHABLE):
            await self._responder.show_notice(text)

    def _text(self) -> str:
        if self._done >= self._total:
            return self.words("progress.working")
        return self.words("progress.counted", step=self._step, done=self._done, total=self._total)
