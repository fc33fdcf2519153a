"""/event: leagues and brackets."""

from discord import app_commands

from bot.app.client import Bot
from cogs.core.cog import GroupOwner
from cogs.core.declare import about_group
from cogs.events import (
    absences,
    corrections,
    editing,
    entries,
    organising,
    playing,
    posts,
    scheduled,
    showing,
)


class Events(GroupOwner):
    group = app_commands.Group(name="event", description=about_group("event"))
    features = (
        organising,
        editing,
        entries,
        absences,
        playing,
        showing,
        corrections,
        posts,
        scheduled,
    )


async def setup(bot: Bot) -> None:
    await bot.add_cog(Events(bot))
