"""Turning pages into HTML. Jinja escapes every value; only our own SVG is marked safe."""

from functools import cache
from hashlib import blake2b
from importlib.metadata import version
from pathlib import Path
from typing import Any

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup

from bot.notes import Note
from bot.site import addresses
from bot.site.pages.page import SitePage
from bot.site.people import PublicPlayer
from bot.text import countries
from bot.text.i18n import LANGUAGES, Words, catalogue
from ratings.systems import shown

_HERE = Path(__file__).parent
STATIC = sorted((_HERE / "static").iterdir())


@cache
def design() -> str:
    """Hash the version, templates and messages, so that a new release renders every page again."""
    files = [*sorted((_HERE / "templates").iterdir()), *STATIC]
    messages = [sorted(catalogue(language).items()) for language in LANGUAGES]
    parts = [version("puyorank"), messages, *(file.read_bytes() for file in files)]
    return blake2b(repr(parts).encode(), digest_size=4).hexdigest()


class Renderer:
    """Renders one ladder's pages in one language. `site` holds what every page's header shows."""

    def __init__(self, language: str, sections: dict[str, str], site: dict[str, Any]) -> None:
        self._words, self.section = Words(language), sections[language]
        self._shared = {"site": site, "sections": sections, "language": language}
        # Thousands of pages repeat the same few of these.
        self._link = cache(self._write_link)
        self._record = cache(self._write_record)
        self._format_name = cache(lambda it: Note.of_format(it).worded(self._words))

    def render(self, page: SitePage) -> bytes:
        """Write a page as HTML, with links relative to its own place."""
        base = "../" * page.path.count("/")
        html = (
            _environment()
            .get_template(page.template)
            .render(
                **page.facts,
                **self._shared,
                path=page.path,
                base=base,
                root=base + "../" * self.section.count("/"),
                words=self._words,
                format_name=self._format_name,
                link=lambda player: self._link(player, base),
                tally=lambda it: self._record(it.wins, it.losses, it.draws),
            )
        )
        return html.encode()

    def _write_link(self, player: PublicPlayer, base: str) -> Markup:
        name = Markup("<bdi>{}</bdi>").format(player.names[self._words.language])
        if player.page:
            name = Markup('<a href="{}">{}</a>').format(base + player.page, name)
        return name

    def _write_record(self, wins: int, losses: int, draws: int) -> str:
        key = "record.with_draws" if draws else "record.plain"
        return self._words(key, w=wins, l=losses, d=draws)


def missing_page(title: str) -> bytes:
    """Write the page for an address that leads nowhere, in every language.

    A host shows it at that address, where no relative link holds, so it carries its own styles.
    """
    homes = [(Words(it), addresses.section(0, 0, it) + addresses.FRONT_PAGE) for it in LANGUAGES]
    styles = (_HERE / "static" / "site.css").read_text("utf-8")
    template = _environment().get_template("missing.html")
    return template.render(title=title, homes=homes, styles=styles).encode()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=FileSystemLoader(_HERE / "templates"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    environment.globals.update(
        shown=shown, ranking_page=addresses.ranking_page, countries=countries, design=design()
    )
    return environment
