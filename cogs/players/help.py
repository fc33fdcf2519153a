"""/help, and the buttons that belong to no one command."""

from discord import app_commands

from bot.app.client import Bot
from bot.errors import UserError
from cogs.core.call import Call, handle
from cogs.core.cog import Cog, button, slash
from cogs.core.responder import Interaction
from cogs.render import text
from cogs.render.reply import Reply, embed

_TOPICS = ("play", "park", "world", "elo", "organise")


class General(Cog):
    @slash("help")
    async def help(self, call: Call) -> None:
        words = call.words
        topics = [(words(f"help.{topic}.title"), words(f"help.{topic}.text")) for topic in _TOPICS]
        policy = self.bot.privacy_url and words("help.policy", url=self.bot.privacy_url)
        topics.append(
            (words("help.privacy.title"), text.lines([words("help.privacy.text"), policy]))
        )
        warning = (
            None
            if call.has_bot_user
            else words("error.no_bot_user", link=text.Link(self.bot.invite_link()))
        )
        await call.send(Reply(embed=embed("puyorank", warning, topics, words("help.credit"))))

    @button("cancel")
    async def cancel(self, call: Call) -> None:
        await call.update(Reply(call.words("cancelled")))

    @button("stale")
    async def stale(self, call: Call, *arguments: object) -> None:
        raise UserError("error.stale_button")


async def _unusable_command(interaction: Interaction, error: app_commands.AppCommandError) -> None:
    """Discord offered a command or an option that the bot cannot take."""

    async def refuse(call: Call) -> None:
        call.require_bot_user()
        raise UserError("error.unusable_command") from error

    await handle(interaction, "anyone", True, refuse)


async def setup(bot: Bot) -> None:
    bot.tree.error(_unusable_command)
    await bot.add_cog(General(bot))
