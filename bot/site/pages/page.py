"""A page before it is rendered: plain data, the same for every language."""

import math
from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple, TypeVar

from bot.site import addresses

T = TypeVar("T")


class SitePage(NamedTuple):
    """A page before it is rendered: its path in a ladder's section, its template and its data.

    It is rendered again only if its `facts` change.
    """

    path: str
    template: str
    facts: dict[str, Any]


def paged(
    path: str, template: str, rows: Sequence[T], size: int, **facts: Any
) -> Iterator[SitePage]:
    """Split a long list into pages of `size` rows, each with the paths of the others."""
    paths = [addresses.continued(path, n) for n in range(max(1, math.ceil(len(rows) / size)))]
    for number, own in enumerate(paths):
        place = {"preceding": paths[:number], "further": paths[number + 1 :]}
        shown = rows[number * size : (number + 1) * size]
        yield SitePage(own, template, {**facts, **place, "rows": shown})
