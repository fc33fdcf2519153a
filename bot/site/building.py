"""A server's whole site, from its ladders to its files. Run it in a worker."""

from collections.abc import Iterator
from dataclasses import asdict
from datetime import datetime
from functools import lru_cache, partial
from itertools import chain
from pathlib import Path

from bot.files import export
from bot.files.collector import uncollected
from bot.league.standings import boards
from bot.site import addresses, download, folder, scene
from bot.site.folder import SiteFile
from bot.site.pages import event_pages, player_pages, week_pages
from bot.site.pages.page import SitePage, stamp
from bot.site.pages.ranking_pages import Rankings
from bot.site.people import public_text
from bot.site.rendering import STATIC, Renderer, design, missing_page, parts_in
from bot.site.scene import Scene, SiteOrigin
from bot.store.ladders import ladders, servers
from bot.store.ladders.records import Ladder
from bot.store.sqlite.db import Db
from bot.text.i18n import LANGUAGES, Words

_FROM_THE_BOT = SiteOrigin()


async def refresh(db: Db, server_id: int, where: Path, now: datetime) -> int:
    """Bring a server's site in its own folder up to date, and count the files written."""
    with uncollected():
        return folder.update(where, await files(db, server_id, now), hosted=True)


async def as_zip(db: Db, server_id: int, now: datetime) -> bytes:
    """Build a server's site as one zip."""
    return export.zipped({it.path: it.make() for it in await files(db, server_id, now)})


async def files(
    db: Db, server_id: int, now: datetime, origin: SiteOrigin = _FROM_THE_BOT
) -> list[SiteFile]:
    """List every file of a server's site. Each one's content is rendered only when asked for."""
    server = await servers.get(db, server_id)
    every = sorted(await ladders.of_server(db, server_id), key=lambda ladder: ladder.id)
    found = [SiteFile(path.name, design(), path.read_bytes) for path in STATIC]
    missing = missing_page(public_text(server.name))
    found.append(SiteFile(addresses.MISSING_PAGE, stamp(missing), lambda: missing, gives_way=True))
    with uncollected():
        for ladder in every:
            found += _ladder_files(await scene.load(db, server, ladder, now, origin), every)
    return found


def _ladder_files(shown: Scene, every: list[Ladder]) -> Iterator[SiteFile]:
    def sections(ladder: Ladder) -> dict[str, str]:
        return {it: addresses.section(ladder.id, every[0].id, it) for it in LANGUAGES}

    def site(words: Words) -> dict[str, object]:
        names = {it.id: public_text(it.shown_name(words)) for it in every if not it.sole}
        return {
            "title": public_text(shown.server.name),
            "ladder": names.get(shown.ladder.id),
            "ladders": [(names[it.id], sections(it)) for it in every if not it.sole],
            "has_events": bool(shown.events),
            "has_weeks": bool(shown.weeks),
            "has_startgg_data": shown.has_startgg_data,
        }

    own = sections(shown.ladder)
    sites = {language: site(Words(language)) for language in LANGUAGES}
    # A page is rendered in each language in turn, from the same facts.
    facts_of = lru_cache(8)(lambda part: part.facts())
    renderers = [Renderer(language, own, sites[language], facts_of) for language in LANGUAGES]
    rankings = Rankings(shown)
    season = shown.seasons[-1]
    settings = {"rules": asdict(season.rules), "idle_days": boards.idle_days(shown.server, season)}
    about = SitePage("about.html", "about.html", settings)
    pages = rankings.pages(), player_pages.pages(shown, rankings), event_pages.pages(shown)
    shared = stamp(design(), sites)
    for page in chain(*pages, week_pages.pages(shown), [about]):
        yield from _page_files(page, shared, renderers)
    results = download.results_csv(shown)
    yield SiteFile(f"{own['en']}results.csv", stamp(results), lambda: results)


def _page_files(page: SitePage, shared: str, renderers: list[Renderer]) -> Iterator[SiteFile]:
    """Give a page's file in each language. Its stamp lists those of its facts and of each part."""
    part_stamps = {name: stamp(shared, name, part.source) for name, part in page.parts.items()}
    whole = " ".join([stamp(shared, page.facts), *part_stamps.values()])

    def remake(renderer: Renderer, old_stamp: str, old: bytes) -> bytes:
        unchanged = [name for name, it in part_stamps.items() if it in old_stamp.split()]
        return renderer.render(page, parts_in(old, unchanged))

    for renderer in renderers:
        path, make = renderer.section + page.path, partial(renderer.render, page, {})
        yield SiteFile(path, whole, make, remake=partial(remake, renderer))
