"""What a file would do to a ladder, and the choice of an event to fetch."""

import discord

from bot.files.entries import LeftOut
from bot.files.services.addresses import Address
from bot.league.transfer import result_files
from bot.league.transfer.import_findings import Finding
from bot.store.ladders.records import Ladder, Server
from bot.text.i18n import Words
from cogs.render import text
from cogs.render.limits import FIELD_LENGTH
from cogs.render.reply import (
    AMBER,
    GREEN,
    MENU_OPTIONS,
    Menu,
    MenuOption,
    Reply,
    cancel_button,
    custom_id,
    embed,
)

_NOTICE_LENGTH = 400
# A message has five rows, and Cancel takes one.
_MOST_MENUS = 4


def show(
    preview: result_files.ImportPreview, ladder: Ladder, server: Server, words: Words
) -> discord.Embed:
    """Lay out what a file would add, what in it needs checking and how it was read."""
    plan, sheet, choice = preview.plan, preview.sheet, preview.choice
    summary = [
        words("import.new_matches", count=plan.new_matches),
        words("import.known_matches", count=plan.known_matches) if plan.known_matches else None,
        words("import.to_correct", count=plan.corrections) if plan.corrections else None,
        words("import.dates", first=text.day(plan.first, server), last=text.day(plan.last, server)),
        words("import.players", new=plan.new_players, known=plan.known_players),
        words("import.events", count=plan.events) if plan.events else None,
        words("import.placings", count=plan.placings) if plan.placings else None,
        words("import.accounts", count=plan.accounts) if plan.accounts else None,
        words("import.refusals", count=plan.refusals) if plan.refusals else None,
        words("import.seasons", count=len(plan.seasons)) if plan.seasons else None,
    ]
    read_as = [
        *(words(f"sheet.kind.{kind}") for kind in sheet.kinds),
        *(
            words(
                "labelled",
                label=words(f"sheet.role.{role}"),
                value=text.plain(text.clip(header, 30)),
            )
            for role, header in sheet.columns.items()
        ),
        words("columns.recalled") if choice.recalled else None,
        words("columns.will_remember") if choice.header_key and not choice.recalled else None,
        sheet.date_order and words("import.order", order=words(f"sheet.order.{sheet.date_order}")),
        words("import.zone", zone=text.plain(server.timezone)),
        sheet.encoding and words("import.encoding", encoding=text.plain(sheet.encoding)),
    ]
    left_out = [_left_out(row, words) for row in sheet.left_out]
    notices = [text.clip(text.explain(notice, words), _NOTICE_LENGTH) for notice in sheet.notices]
    doubtful = (
        notices
        or any(row.bad for row in sheet.left_out)
        or any(finding.kind != "newcomers" for finding in plan.findings)
    )
    return embed(
        text.titled(words("import.title"), ladder, words),
        text.lines(summary),
        [
            (words("columns.notices"), text.within(notices, FIELD_LENGTH, words)),
            *(_finding(finding, words) for finding in plan.findings),
            (words("import.read_as"), text.lines(read_as)),
            (words("import.left_out", count=preview.left_out), text.lines(left_out)),
        ],
        words("import.nothing_yet" if plan.changes_anything("shown") else "import.nothing_new"),
        AMBER if doubtful else GREEN,
    )


def event_menus(events: list[Address], draft_id: int, words: Words) -> Reply:
    """Ask which of a start.gg tournament's events to import."""
    menus = []
    for start in range(0, len(events), MENU_OPTIONS)[:_MOST_MENUS]:
        offered = events[start : start + MENU_OPTIONS]
        options = [MenuOption(event.name, str(index)) for index, event in enumerate(offered)]
        handler = custom_id("bracket_event", draft_id, start)
        menus.append(Menu(words("fetching.choose"), handler, options))
    question = words("fetching.which", tournament=text.plain(events[0].slug))
    return Reply(question, buttons=[cancel_button(words)], menus=menus)


def _left_out(row: LeftOut, words: Words) -> str:
    cause = text.clip(text.explain(row.cause.note, words), 180)
    line = words("sheet.bad_line", line=row.line, cause=cause)
    place = text.plain(text.clip(row.place, 30))
    return words("columns.in_place", place=place, row=line) if place else line


def _finding(finding: Finding, words: Words) -> tuple[str, str]:
    lines = [text.explain(line, words) for line in finding.lines]
    if more := finding.total - len(lines):
        lines.append(words("import.more", count=more))
    separator = words("list_separator") if finding.kind == "newcomers" else "\n"
    return words(f"import.found.{finding.kind}", count=finding.total), separator.join(lines)
