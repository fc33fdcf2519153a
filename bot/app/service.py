"""The bot as a process: from logging in to a clean stop."""

import asyncio
import gc
import logging
import signal
from contextlib import closing

import aiohttp
import discord
from discord.utils import utcnow

from bot.app import heartbeat
from bot.app.client import Bot
from bot.app.config import Settings
from bot.errors import UserError
from bot.files.services.fetcher import Fetcher
from bot.runtime.workers import Workers
from bot.store.sqlite.store import open_store

log = logging.getLogger(__name__)


async def serve(settings: Settings) -> None:
    """Run the bot until it is told to stop or cannot connect."""
    token, path = _token(settings), settings.puyorank_database
    # Not discord.py's own set-up, which writes colour codes to any log inside a container.
    logging.basicConfig(
        level=logging.INFO, format="%(asctime)s %(levelname)s %(name)s: %(message)s"
    )
    logging.getLogger("discord.client").setLevel(logging.WARNING)
    policy = str(settings.puyorank_privacy_url) if settings.puyorank_privacy_url else None
    stopping = _on_signals()
    async with open_store(path, utcnow(), settings.puyorank_backups_kept) as store:
        with closing(Workers(path, limits=settings.limits)) as workers:
            bot = Bot(
                store,
                workers,
                privacy_url=policy,
                hosting=settings.hosting,
                quotas=settings.quotas,
                fetcher=Fetcher(settings.keys),
            )
            async with bot, heartbeat.beating(path, bot.wait_until_ready):
                running = asyncio.create_task(_connect(bot, token))
                await asyncio.wait((running, stopping), return_when=asyncio.FIRST_COMPLETED)
                if running.done():
                    running.result()
                log.info("Stopping")
            running.cancel()
    log.info("Stopped")


def _token(settings: Settings) -> str:
    if not settings.discord_token:
        raise UserError("operator.no_token")
    token = settings.discord_token.get_secret_value().strip()
    if not (token.isascii() and token.isprintable()):
        raise UserError("operator.bad_token")
    return token


async def _connect(bot: Bot, token: str) -> None:
    try:
        await bot.login(token)
        # All that is loaded by now stays for good, and scanning it would stall the event loop.
        gc.freeze()
        await bot.connect()
    except discord.LoginFailure:
        raise UserError("operator.bad_token") from None
    except discord.ConnectionClosed as closed:
        key = "operator.bad_token" if closed.code == 4004 else "operator.unreachable"
        raise UserError(key, cause=closed.code) from None
    except (
        aiohttp.ClientError,
        OSError,
        discord.DiscordServerError,
        discord.GatewayNotFound,
    ) as error:
        # The type alone: an error's text can quote a request, and requests carry the token.
        raise UserError("operator.unreachable", cause=type(error).__name__) from None


def _on_signals() -> asyncio.Task[bool]:
    """Make a task that ends on Ctrl-C or SIGTERM.

    The loop's own signal handlers do not exist on Windows.
    """
    loop, stop = asyncio.get_running_loop(), asyncio.Event()
    for each in (signal.SIGINT, signal.SIGTERM):
        signal.signal(each, lambda number, frame: loop.call_soon_threadsafe(stop.set))
    return asyncio.create_task(stop.wait())
