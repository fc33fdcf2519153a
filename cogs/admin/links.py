"""/admin link: one World Ranking across servers."""

from discord import app_commands

from bot.league.ladders import linking
from cogs.core.call import Call
from cogs.core.declare import about_group, button, open_to
from cogs.core.options import LadderOption, LinkedServerOption, Text
from cogs.core.responder import Interaction
from cogs.render import text
from cogs.render.reply import Button, Reply, cancel_button, custom_id, decision_buttons, embed

group = app_commands.Group(name="link", description=about_group("admin_link"))


@group.command()
@open_to("admin")
async def create(interaction: Interaction, ladder: LadderOption | None = None) -> None:
    call = Call.of(interaction)
    code = await linking.invite(call.store, call.request, ladder or await call.default_ladder())
    await call.send(Reply(f"{call.words('link.code', code=code)}\n\n{call.words('link.terms')}"))


@group.command(name="join")
@open_to("admin")
async def ask_to_join(
    interaction: Interaction, code: Text, ladder: LadderOption | None = None
) -> None:
    call = Call.of(interaction)
    words = call.words
    ladder = ladder or await call.default_ladder()
    offer = await linking.look_up(call.store.reader, ladder, code, call.now)
    servers = words("list_separator").join(text.plain(text.clip(n, 32)) for n in offer.servers)
    agree = Button(words("button.agree"), custom_id("link_join", ladder.id, offer.code))
    question = f"{words('link.ask', servers=servers)}\n\n{words('link.terms')}"
    await call.send(Reply(question, buttons=[agree, cancel_button(words)]))


@button("link_join", "admin")
async def join(call: Call, ladder_id: int, code: str) -> None:
    """Apply to join a pool, once the admin has agreed to the terms."""
    host = await linking.apply(call.store, call.request, await call.ladder_by_id(ladder_id), code)
    await call.update(Reply(call.words("link.applied", name=text.plain(host))))


@button("link", "admin")
async def decide(call: Call, application_id: int, approve: bool) -> None:
    """Approve or reject another server's application."""
    name = await linking.decide(call.store, call.request, application_id, approve)
    key = "link.approved" if approve else "link.rejected"
    await call.update(Reply(call.public(key, name=text.plain(name))))


@group.command()
@open_to("admin")
async def status(interaction: Interaction, ladder: LadderOption | None = None) -> None:
    call = Call.of(interaction)
    words = call.words
    ladder = ladder or await call.default_ladder()
    status = await linking.status(call.store, ladder, call.now)
    names = [text.plain(text.clip(link.server_name, 64)) for link in status.members]
    rows = [words("link.founder", name=name) for name in names[:1]] + names[1:]
    title = text.titled(words("link.title"), ladder, words)
    await call.send(Reply(embed=embed(title, text.lines(rows) or words("link.not_linked"))))
    for application in status.applications[:5]:
        asking = words("audit.link_request", subject=text.plain(application.server_name))
        buttons = decision_buttons(words, "link", application.id)
        await call.send(Reply(text.lines([asking, words("link.terms")]), buttons=buttons))


@group.command()
@open_to("admin")
async def leave(interaction: Interaction, ladder: LadderOption | None = None) -> None:
    call = Call.of(interaction)
    await linking.leave(call.store, call.request, ladder or await call.default_ladder())
    await call.say("link.left")


@group.command()
@open_to("admin")
async def remove(
    interaction: Interaction, server: LinkedServerOption, ladder: LadderOption | None = None
) -> None:
    call = Call.of(interaction)
    name = await linking.remove(
        call.store, call.request, ladder or await call.default_ladder(), server
    )
    await call.say("link.removed", name=text.plain(name))
