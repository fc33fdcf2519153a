"""Run with `python -c`: the installed puyorank command, able to reach one local port only."""

import os
import sys
from datetime import UTC, datetime, timedelta
from importlib.metadata import entry_points

import discord
import yarl

from bot.files.services.connection import HOSTS

HOST, PORT = "127.0.0.1", int(os.environ["LOOPBACK_PORT"])
AHEAD = timedelta(seconds=float(os.environ["LOOPBACK_SECONDS_AHEAD"]))


def confine(event, arguments):
    """Resume and attachment URLs come from payloads, so patching constants is not enough."""
    if event == "socket.connect" and arguments[1] != (HOST, PORT):
        raise PermissionError(f"refused to connect to {arguments[1]}")
    if event == "socket.getaddrinfo" and arguments[0] != HOST:
        raise PermissionError(f"refused to look up {arguments[0]}")


sys.addaudithook(confine)
# Webhooks, and so every reply to an interaction, use the same Route.
discord.http.Route.BASE = f"http://{HOST}:{PORT}/api"
discord.Asset.BASE = f"http://{HOST}:{PORT}/files"
discord.gateway.DiscordWebSocket.DEFAULT_GATEWAY = yarl.URL(f"ws://{HOST}:{PORT}/gateway")
HOSTS.update(dict.fromkeys(HOSTS, f"http://{HOST}:{PORT}"))
discord.utils.utcnow = lambda: datetime.now(UTC) + AHEAD

entry_points(group="console_scripts")["puyorank"].load()(prog_name="puyorank")
