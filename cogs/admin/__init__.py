"""/admin: what members with Manage Server do."""

from discord import Permissions, app_commands

from bot.app.client import Bot
from bot.text import zones
from cogs.admin import (
    board,
    import_previews,
    imports,
    ladders,
    links,
    names,
    points,
    roles,
    rules,
    seasons,
    settings,
    similar,
    site,
    weekly,
    welcome,
)
from cogs.core.cog import GroupOwner
from cogs.core.declare import about_group


class Admin(GroupOwner):
    group = app_commands.Group(
        name="admin",
        description=about_group("admin"),
        default_permissions=Permissions(manage_guild=True),
    )
    features = (
        settings,
        welcome,
        weekly,
        board,
        import_previews,
        imports,
        names,
        similar,
        ladders,
        seasons,
        rules,
        points,
        roles,
        links,
        site,
    )


async def setup(bot: Bot) -> None:
    zones.zones()  # reads hundreds of files, which must not happen while a user waits
    await bot.add_cog(Admin(bot))
