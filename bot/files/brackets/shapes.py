"""Finding a site's objects in JSON, however its owner has wrapped them."""

from collections.abc import Iterator
from typing import Any, NamedTuple

from pydantic import BaseModel, ConfigDict


class JsonModel(BaseModel):
    """Base of the models for a bracket site's JSON objects. Undeclared fields are ignored."""

    model_config = ConfigDict(coerce_numbers_to_str=True, allow_inf_nan=False)


class JsonObject(NamedTuple):
    """An object found in a JSON file, with its key and the event and tournament around it."""

    key: str
    fields: dict[str, Any]
    around: dict[str, dict[str, Any]]


_CONTAINERS = ("tournament", "event")
_LABELS = {f"{kind}{ending}" for kind in _CONTAINERS for ending in ("", "Name", "Id")}
_NESTING = (list, dict)


def objects(document: object) -> Iterator[JsonObject]:
    """Walk through every object in a JSON document, in order.

    Items of a list, or of GraphQL's `nodes`, take the key of that list.
    """
    # Nested generators would hand each object up through every level above it.
    waiting: list[tuple[str, object, dict[str, dict[str, Any]]]] = [("", document, {})]
    while waiting:
        key, value, around = waiting.pop()
        if isinstance(value, list):
            waiting += ((key, it, around) for it in reversed(value) if isinstance(it, _NESTING))
        elif isinstance(value, dict) and value:
            if (container := key.removesuffix("s")) in _CONTAINERS:
                around = around | {container: value}
            if not value.keys().isdisjoint(_LABELS):
                around = around | _labelled(value, around)
            yield JsonObject(key, value, around)
            for name, inner in reversed(value.items()):
                if isinstance(inner, _NESTING):
                    waiting.append((key if name == "nodes" else name, inner, around))


def _labelled(
    holder: dict[str, Any], around: dict[str, dict[str, Any]]
) -> dict[str, dict[str, Any]]:
    """Find the event and tournament that a JSON object names in fields such as `eventName`."""
    found = {}
    for kind in _CONTAINERS:
        name = text_of(holder, kind) or text_of(holder, f"{kind}Name")
        given_id = text_of(holder, f"{kind}Id")
        if isinstance(holder.get(kind), dict):
            found[kind] = holder[kind]
        elif name or (given_id and kind not in around):
            found[kind] = {"id": given_id, "name": name}
    return found


def text_of(holder: object, key: str) -> str | None:
    """Read a JSON object's field as text. None if it is missing, blank or of another type."""
    value = holder.get(key) if isinstance(holder, dict) else None
    return str(value) if isinstance(value, str | int) and value != "" else None
