"""Where each page is, from the site's root. No address holds a name or a Discord id."""

# A copy of the leading rating's page, which keeps its own address whichever rating leads.
FRONT_PAGE = "index.html"
MISSING_PAGE = "404.html"


def section(ladder_id: int, first_ladder_id: int, language: str) -> str:
    """Give the folder of a ladder's pages in one language. The oldest ladder's are at the root."""
    ladder = "" if ladder_id == first_ladder_id else f"ladder-{ladder_id}/"
    return ladder + ("" if language == "en" else f"{language}/")


def ranking_page(board: str, season_id: int | None = None) -> str:
    """Name the page of a system's ranking, or of the `linked` one: at present, or in a season."""
    return f"seasons/{season_id}-{board}.html" if season_id else f"{board}.html"


def player_page(key: int | str) -> str:
    """Name a player's page."""
    return f"players/{key}.html"


def event_page(key: int | str) -> str:
    """Give the path of an event's page on the public site."""
    return f"events/{key}.html"


def post_page(serial: int) -> str:
    """Name a weekly post's page."""
    return f"weeks/{serial}.html"


def continued(page: str, number: int) -> str:
    """Give the path of page `number` of a long list. Page 0 keeps the list's own path."""
    return page.replace(".html", f"_{number}.html") if number else page
