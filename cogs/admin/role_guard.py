"""Judging whether a role is safe to hand out for a rating."""

import discord

from bot.errors import UserError
from bot.store.ladders.records import Server
from bot.store.standings.records import RankRole
from cogs.core.call import Call

# Whatever is not listed counts as a power, so one that Discord adds later does too.
_HARMLESS = discord.Permissions(
    create_instant_invite=True,
    add_reactions=True,
    stream=True,
    view_channel=True,
    send_messages=True,
    send_tts_messages=True,
    embed_links=True,
    attach_files=True,
    read_message_history=True,
    external_emojis=True,
    connect=True,
    speak=True,
    use_voice_activation=True,
    change_nickname=True,
    use_application_commands=True,
    request_to_speak=True,
    create_public_threads=True,
    create_private_threads=True,
    external_stickers=True,
    send_messages_in_threads=True,
    use_embedded_activities=True,
    use_soundboard=True,
    use_external_sounds=True,
    send_voice_messages=True,
    set_voice_channel_status=True,
    send_polls=True,
    use_external_apps=True,
)


def fault(
    guild: discord.Guild, server: Server, role_id: int, granting: RankRole | None
) -> str | None:
    """Say why the bot cannot assign a role or, if `granting` it, why that would be unsafe."""
    if not (role := guild.get_role(role_id)):
        return "role_deleted"
    if granting and _has_powers(role, server):
        return "role_has_powers"
    if granting and not granting.vouched and count_hidden_channels(guild):
        return "role_unchecked"
    if not guild.me.guild_permissions.manage_roles:
        return "role_no_permission"
    return None if role.is_assignable() else "role_too_high"


def _has_powers(role: discord.Role, server: Server) -> bool:
    overwrites = (channel.overwrites_for(role).pair() for channel in role.guild.channels)
    in_channels = (allowed for allowed, _denied in overwrites)
    # Discord gives everyone Mention Everyone by default, and new roles often copy it.
    harmless = (_HARMLESS | role.guild.default_role.permissions).value
    return role.id == server.staff_role or any(
        granted.value & ~harmless for granted in (role.permissions, *in_channels)
    )


def count_hidden_channels(guild: discord.Guild) -> int:
    """Count the channels that the bot cannot see.

    Discord does not tell the bot what a role may do in those.
    """
    return sum(not channel.permissions_for(guild.me).view_channel for channel in guild.channels)


def check_grantable(call: Call, role: discord.Role) -> None:
    """Refuse a role that cannot be assigned, has powers or is not below the admin's own."""
    if role.is_default() or role.managed:
        raise UserError("roles.not_assignable")
    if _has_powers(role, call.server):
        raise UserError("roles.has_powers")
    outranks = call.member.guild_permissions.manage_roles and role < call.member.top_role
    if not outranks and call.member.id != call.guild.owner_id:
        raise UserError("roles.above_you")
