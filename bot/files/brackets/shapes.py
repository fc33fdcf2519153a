"""Finding a site's objects in JSON, however its owner has wrapped them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict


class Shape(BaseModel):
    """The fields that we read of one of a site's objects. All others are dropped unread."""

    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)


class Found(NamedTuple):
    """An object, the key that it stands under, and the nearest object around it under each key."""

    key: str
    fields: dict[str, Any]
    around: dict[str, dict[str, Any]]


_CONTAINERS = ("tournament", "event")
_NESTING = (list, dict)


def objects(document: object) -> Iterator[Found]:
    """Walk through every object in order. Lists and GraphQL's `nodes` pass their own key on."""
    # Nested generators would hand each object up through every level above it.
    waiting: list[tuple[str, object, dict[str, dict[str, Any]]]] = [("", document, {})]
    while waiting:
        key, value, around = waiting.pop()
        if isinstance(value, list):
            waiting += ((key, it, around) for it in reversed(value) if isinstance(it, _NESTING))
        elif isinstance(value, dict) and value:
            yield Found(key, value, around)
            if (container := key.removesuffix("s")) in _CONTAINERS:
                around = around | {container: value}
            for name, inner in reversed(value.items()):
                if isinstance(inner, _NESTING):
                    waiting.append((key if name == "nodes" else name, inner, around))


def text_of(holder: object, key: str) -> str | None:
    """Read a name or an id, where there may be none."""
    value = holder.get(key) if isinstance(holder, dict) else None
    return str(value) if isinstance(value, str | int) and value != "" else None
