"""/admin link: one World Ranking across servers."""

from bot.app.client import Bot
from bot.league.ladders import linking
from cogs.core.call import Call
from cogs.core.cog import Cog, Text, button, slash
from cogs.render import text
from cogs.render.reply import Button, Reply, cancel_button, custom_id, decision_buttons, embed


class Links(Cog):
    @slash("admin link create")
    async def create(self, call: Call, ladder: Text | None = None) -> None:
        code = await linking.invite(self.store, call.request, await call.ladder(ladder))
        await call.send(
            Reply(f"{call.words('link.code', code=code)}\n\n{call.words('link.terms')}")
        )

    @slash("admin link join")
    async def ask_to_join(self, call: Call, code: Text, ladder: Text | None = None) -> None:
        words, chosen = call.words, await call.ladder(ladder)
        offer = await linking.look_up(self.store.reader, chosen, code, call.now)
        servers = words("list_separator").join(text.plain(text.clip(n, 32)) for n in offer.servers)
        agree = Button(words("button.agree"), custom_id("link_join", chosen.id, offer.code))
        question = f"{words('link.ask', servers=servers)}\n\n{words('link.terms')}"
        await call.send(Reply(question, buttons=[agree, cancel_button(words)]))

    @button("link_join", "admin")
    async def join(self, call: Call, ladder_id: int, code: str) -> None:
        host = await linking.apply(
            self.store, call.request, await call.ladder_by_id(ladder_id), code
        )
        await call.update(Reply(call.words("link.applied", name=text.plain(host))))

    @button("link", "admin")
    async def decide(self, call: Call, application_id: int, approve: bool) -> None:
        name = await linking.decide(self.store, call.request, application_id, approve)
        key = "link.approved" if approve else "link.rejected"
        await call.update(Reply(call.public(key, name=text.plain(name))))

    @slash("admin link status")
    async def status(self, call: Call, ladder: Text | None = None) -> None:
        words, chosen = call.words, await call.ladder(ladder)
        status = await linking.status(self.store, chosen, call.now)
        names = [text.plain(text.clip(link.server_name, 64)) for link in status.members]
        rows = [words("link.founder", name=name) for name in names[:1]] + names[1:]
        title = text.titled(words("link.title"), chosen)
        await call.send(Reply(embed=embed(title, text.lines(rows) or words("link.not_linked"))))
        for application in status.applications[:5]:
            asking = words("audit.link_request", subject=text.plain(application.server_name))
            buttons = decision_buttons(words, "link", application.id)
            await call.send(Reply(text.lines([asking, words("link.terms")]), buttons=buttons))

    @slash("admin link leave")
    async def leave(self, call: Call, ladder: Text | None = None) -> None:
        await linking.leave(self.store, call.request, await call.ladder(ladder))
        await call.say("link.left")

    @slash("admin link remove")
    async def remove(self, call: Call, server: Text, ladder: Text | None = None) -> None:
        name = await linking.remove(self.store, call.request, await call.ladder(ladder), server)
        await call.say("link.removed", name=text.plain(name))


async def setup(bot: Bot) -> None:
    await bot.add_cog(Links(bot))
