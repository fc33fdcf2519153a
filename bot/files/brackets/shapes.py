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


def objects(
    value: Any, key: str = "", around: dict[str, dict[str, Any]] | None = None
) -> Iterator[Found]:
    """Walk through every object. Lists and GraphQL's `nodes` pass their own key on."""
    around = around or {}
    if isinstance(value, list):
        for item in value:
            yield from objects(item, key, around)
    elif isinstance(value, dict) and value:
        yield Found(key, value, around)
        if (container := key.removesuffix("s")) in _CONTAINERS:
            around = around | {container: value}
        for name, inner in value.items():
            if isinstance(inner, list | dict):
                yield from objects(inner, key if name == "nodes" else name, around)


def text_of(holder: object, key: str) -> str | None:
    """Read a name or an id, where there may be none."""
    value = holder.get(key) if isinstance(holder, dict) else None
    return str(value) if isinstance(value, str | int) and value != "" else None
