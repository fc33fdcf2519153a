"""A page before it is rendered: plain data, the same for every language."""

import math
import pickle
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from hashlib import blake2b
from typing import Any, NamedTuple, TypeVar

from bot.site import addresses

T = TypeVar("T")


@dataclass(frozen=True, eq=False)
class PagePart:
    """A costly part of a page, with a template of its own.

    It is copied from the page's old file until its `source` changes. So `source` must hold all
    that `facts` reads, and `facts` is called only when the part is rendered.
    """

    template: str
    source: object
    facts: Callable[[], dict[str, Any]]


class SitePage(NamedTuple):
    """A page before it is rendered: its path in a ladder's section, its template and its data.

    It is rendered again only if its `facts` change, or the source of one of its `parts`.
    """

    path: str
    template: str
    facts: dict[str, Any]
    parts: Mapping[str, PagePart] = {}


def stamp(*data: object) -> str:
    """Hash what something is made from, to tell later whether that has changed."""
    return blake2b(pickle.dumps(data), digest_size=8).hexdigest()


def paged(
    path: str, template: str, rows: Sequence[T], size: int, **facts: Any
) -> Iterator[SitePage]:
    """Split a long list into pages of `size` rows, each with the paths of the others."""
    paths = [addresses.continued(path, n) for n in range(max(1, math.ceil(len(rows) / size)))]
    for number, own in enumerate(paths):
        place = {"preceding": paths[:number], "further": paths[number + 1 :]}
        shown = rows[number * size : (number + 1) * size]
        yield SitePage(own, template, {**facts, **place, "rows": shown})
