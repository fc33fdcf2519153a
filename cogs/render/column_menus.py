"""The menus in which staff say which column of a file holds what."""

from discord import ButtonStyle

from bot.files.limits import excerpt
from bot.league.transfer.uploading import KeptUpload
from bot.text.i18n import Words
from cogs.render import text
from cogs.render.reply import MENU_OPTIONS, Button, Menu, MenuOption, Reply, custom_id

UNUSED = "unused"
MORE = "more"

# A message has five rows, and the buttons need one.
_STEPS = (
    ("players", ("date", "player1", "player2")),
    ("result", ("score1", "score2", "score", "winner")),
    ("extras", ("time", "format", "event", "state")),
)
# Beside its columns, a menu may hold "not used", "more" and a chosen column from further on.
_COLUMNS_SHOWN = MENU_OPTIONS - 3


def show(upload: KeptUpload, step: int, start: int, words: Words) -> Reply:
    """Lay out one step's menus, offering the columns from `start` on."""
    name, roles = _STEPS[step]
    turns = (("button.previous", step - 1), ("button.next", step + 1))
    buttons = [
        Button(words(label), custom_id("columns", upload.id, to))
        for label, to in turns
        if 0 <= to < len(_STEPS)
    ]
    preview = custom_id("columns_preview", upload.id)
    buttons.append(Button(words("button.preview_columns"), preview, ButtonStyle.primary))
    heading = words("columns.heading", number=step + 1, total=len(_STEPS))
    return Reply(
        text.lines([heading, words(f"columns.step.{name}")]),
        menus=[_menu(upload, role, step, start, words) for role in roles],
        buttons=[*buttons, cancel_button(upload.id, words)],
    )


def further(upload: KeptUpload, start: int) -> int:
    """Find the first column of a wide file's next page of menus, wrapping round at the end."""
    return start + _COLUMNS_SHOWN if start + _COLUMNS_SHOWN < len(upload.header) else 0


def open_button(upload_id: int, words: Words) -> Button:
    """Make the button that opens the menus for choosing a file's columns."""
    return Button(words("button.choose_columns"), custom_id("columns", upload_id))


def cancel_button(upload_id: int, words: Words) -> Button:
    """Make the button that drops an upload."""
    return Button(words("button.cancel"), custom_id("upload_cancel", upload_id))


def _menu(upload: KeptUpload, role: str, step: int, start: int, words: Words) -> Menu:
    def labelled(value: str) -> str:
        # A closed menu shows only its chosen option, so each option names the role.
        return words("labelled", label=words(f"sheet.role.{role}"), value=value)

    chosen = upload.positions.get(role)
    options = [
        MenuOption(
            labelled(words("columns.column", header=excerpt(header) or "—", number=at + 1)),
            str(at),
            at == chosen,
        )
        for at, header in enumerate(upload.header)
        if start <= at < start + _COLUMNS_SHOWN or at == chosen
    ]
    if len(upload.header) > _COLUMNS_SHOWN:
        options.append(MenuOption(labelled(words("columns.more")), MORE))
    unused = role in upload.positions and chosen is None
    options.append(MenuOption(labelled(words("columns.unused")), UNUSED, unused))
    menu_id = custom_id("column", upload.id, step, start, role)
    return Menu(labelled(words("columns.automatic")), menu_id, options)
