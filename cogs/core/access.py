"""Who may use what."""

from typing import Literal

import discord

from bot.store.ladders.records import Server
from cogs.core.responder import Interaction

Access = Literal["anyone", "staff", "admin"]


def allows(access: Access, interaction: Interaction, server: Server | None) -> bool:
    """Tell whether an interaction's user has this access. Manage Server gives every kind."""
    if access == "anyone" or interaction.permissions.manage_guild:
        return True
    member = interaction.user
    if access == "admin" or not server or not isinstance(member, discord.Member):
        return False
    # Member.get_role needs the server's role list, which Discord sends only to a bot user.
    return server.staff_role in member._roles
