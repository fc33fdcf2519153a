"""Whether the pages of a start.gg answer hold all that the site has."""

from collections.abc import Sequence

from pydantic import AliasPath, Field

from bot.files.brackets.events import Id
from bot.files.brackets.shapes import JsonModel
from bot.notes import Note


class _Node(JsonModel):
    id: Id | None = None


class Connection(JsonModel):
    """One page of a start.gg download, with the totals that show if other pages are missing."""

    total: int | None = Field(default=None, validation_alias=AliasPath("pageInfo", "total"))
    pages: int | None = Field(default=None, validation_alias=AliasPath("pageInfo", "totalPages"))
    nodes: list[_Node | None] | None = None


def missing_sets(pages: Sequence[Connection], given: int) -> list[Note]:
    """Warn if start.gg has, or may have, more matches than the `given` number that were found."""
    if total := _total(pages):
        if given < total:
            return [Note("sheet.notice.missing_sets", given=given, total=total)]
        return []
    ids = [frozenset(it.id for it in page.nodes or () if it and it.id) for page in pages]
    different = set(filter(None, ids))
    pages_given = len(different) + ids.count(frozenset())
    expected = max((page.pages or 0 for page in pages), default=0)
    if pages_given < expected:
        return [Note("sheet.notice.pages", given=pages_given, total=expected)]
    # The site leaves a set out for each one that it repeats on another page.
    if expected > 1 and sum(map(len, different)) > len(frozenset().union(*different)):
        return [Note("sheet.notice.overlap")]
    return []


def missing_standings(pages: Sequence[Connection], given: int) -> list[Note]:
    """Warn if start.gg has more placings than the `given` number that were found."""
    total = _total(pages)
    if 0 < given < total:
        return [Note("sheet.notice.missing_standings", given=given, total=total)]
    return []


def _total(pages: Sequence[Connection]) -> int:
    return max((page.total or 0 for page in pages), default=0)
