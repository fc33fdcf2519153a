"""The least of Discord's JSON that discord.py accepts."""

import discord

BOT_ID = 900_000_000_000_000_001
EVERYTHING = str(discord.Permissions.all().value)
EVERYDAY = str(discord.Permissions(view_channel=True, send_messages=True).value)
# No channel can be hidden from an administrator.
_ALL_BUT_ADMINISTRATOR = str(int(EVERYTHING) & ~discord.Permissions(administrator=True).value)
_LONG_AGO = "2020-01-01T00:00:00+00:00"


def user(user_id, name):
    return {"id": str(user_id), "username": name, "discriminator": "0", "avatar": None}


BOT = user(BOT_ID, "puyorank") | {"bot": True}
APPLICATION = {
    "id": str(BOT_ID),
    "name": "puyorank",
    "description": "",
    "icon": None,
    "bot_public": True,
    "bot_require_code_grant": False,
    "owner": user(1, "operator"),
    "verify_key": "",
    "flags": 0,
}


def member(account, permissions=EVERYDAY, roles=()):
    return {
        "user": account,
        "roles": list(roles),
        "flags": 0,
        "joined_at": _LONG_AGO,
        "permissions": permissions,
    }


def role(role_id, name, position, permissions="0"):
    return {"id": str(role_id), "name": name, "position": position, "permissions": permissions}


def channel(channel_id, guild_id):
    return {
        "id": str(channel_id),
        "guild_id": str(guild_id),
        "type": 0,
        "name": "general",
        "position": 0,
        "permissions": EVERYTHING,
    }


def hidden_channel(channel_id, guild_id):
    view = str(discord.Permissions(view_channel=True).value)
    everyone = {"id": str(guild_id), "type": 0, "allow": "0", "deny": view}
    return channel(channel_id, guild_id) | {"name": "hidden", "permission_overwrites": [everyone]}


def guild(known):
    bots_role = role(known.id + 3, "puyorank", 2, _ALL_BUT_ADMINISTRATOR)
    return {
        "id": str(known.id),
        "name": known.name,
        "unavailable": False,
        "owner_id": str(known.member("admin").id),
        "preferred_locale": "en-US",
        "member_count": 2,
        "roles": [role(known.id, "@everyone", 0, EVERYDAY), known.role, bots_role],
        "channels": [known.channel],
        "members": [member(BOT, EVERYTHING, [bots_role["id"]])],
    }


def message(message_id, channel_id):
    return {
        "id": str(message_id),
        "channel_id": str(channel_id),
        "type": 0,
        "author": BOT,
        "content": "",
        "embeds": [],
        "components": [],
        "attachments": [],
        "mentions": [],
        "mention_roles": [],
        "mention_everyone": False,
        "pinned": False,
        "tts": False,
        "edited_timestamp": None,
        "flags": 0,
    }


def command(command_id, synced):
    return {"id": str(command_id), "application_id": str(BOT_ID), "description": ""} | synced


def interaction(interaction_id, kind, sender, data):
    return {
        "id": str(interaction_id),
        "application_id": str(BOT_ID),
        "type": kind.value,
        "token": f"token-{interaction_id}",
        "version": 1,
        "guild_id": str(sender.guild.id),
        "channel": sender.guild.channel,
        "member": sender.payload,
        "data": data,
        "locale": "en-US",
        "guild_locale": "en-US",
        "app_permissions": EVERYTHING,
        "attachment_size_limit": 10 * 2**20,
    }
