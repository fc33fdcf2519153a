"""Telling a user that their command, button or form failed."""

import logging
import secrets

import aiohttp
import discord

from bot.errors import UserError
from bot.text.i18n import Words
from cogs.core.call import Call
from cogs.render import text
from cogs.render.reply import Reply
from ratings.score import ScoreError

log = logging.getLogger(__name__)

_EXPIRED_OR_ANSWERED = (10015, 10062, 40060)


async def tell(call: Call, error: BaseException) -> None:
    """Reply with a UserError's message. Log anything else, under a reference that the user gets."""
    try:
        if isinstance(error, discord.HTTPException) and error.code in _EXPIRED_OR_ANSWERED:
            raise error
        await call.send(Reply(_describe(error, call.words)), private=True)
    except (discord.HTTPException, aiohttp.ClientError, ConnectionError) as failure:
        log.warning("Interaction %d could not be answered: %r", call.interaction.id, failure)


def _describe(error: BaseException, words: Words) -> str:
    if isinstance(error, ScoreError):
        error = UserError.from_score(error)
    if isinstance(error, UserError):
        if error.key.startswith("store."):
            log.warning("The database refused a change: %s", error.__cause__)
        return text.explain(error.note, words)
    reference = secrets.token_hex(4)
    log.error("Unexpected failure %s", reference, exc_info=error)
    return words("error.unexpected", reference=reference)
