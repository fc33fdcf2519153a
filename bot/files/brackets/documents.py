"""Reading bracket sites' JSON files, as a source of matches for each event in them."""

from collections.abc import Sequence

from pydantic import ValidationError
from pydantic_core import from_json

from bot.errors import UserError
from bot.files.brackets import challonge, startgg
from bot.files.brackets.events import event_source
from bot.files.brackets.shapes import JsonObject, objects
from bot.files.limits import MAX_JSON_BYTES, MAX_JSON_OBJECTS, MAX_JSON_RECORDS, excerpt
from bot.files.records import RowSource


def json_sources(texts: Sequence[str], event: str | None) -> list[RowSource]:
    """Open uploaded Challonge or start.gg JSON as lists of matches to import.

    The files are read together, since one may hold the matches and another the names.
    """
    if sum(len(text.encode(errors="replace")) for text in texts) > MAX_JSON_BYTES:
        raise UserError("sheet.json.too_big", megabytes=MAX_JSON_BYTES // 2**20)
    # Counted before parsing, since each takes a hundred times its size in memory.
    if sum(text.count("{") + text.count("[") for text in texts) > MAX_JSON_OBJECTS:
        raise UserError("sheet.json.too_many")
    found = []
    for text in texts:
        own = [it for it in objects(_parsed(text)) if _is_wanted(it)]
        if not own:
            raise UserError("sheet.json.unknown")
        found += own
    if len(found) > MAX_JSON_RECORDS:
        raise UserError("sheet.json.too_many")
    try:
        has_matches = any(map(challonge.is_match, found))
        sites = {
            ("Challonge", "challonge"): challonge.brackets(found) if has_matches else [],
            ("start.gg", "startgg"): startgg.brackets(found),
        }
    except ValidationError as error:
        first, *_ = error.errors()
        field = ".".join(map(str, first["loc"]))
        raise UserError("sheet.json.bad_field", field=excerpt(field)) from None
    sources = [
        event_source(bracket, *site, event)
        for site, brackets in sites.items()
        for bracket in brackets
    ]
    if not sources:
        is_half = any(it.key == "participant" for it in found)
        raise UserError("sheet.json.no_matches" if is_half else "sheet.json.unknown")
    return sources


def _is_wanted(it: JsonObject) -> bool:
    return (
        challonge.is_match(it)
        or challonge.is_participant(it)
        or startgg.is_set(it)
        or startgg.is_page(it)
        or startgg.is_standing(it)
    )


def _parsed(text: str) -> object:
    """Parse JSON with pydantic, which unlike the standard library limits depth and digits."""
    try:
        return from_json(text.encode(errors="replace"))
    except ValueError as error:
        raise UserError("sheet.json.damaged", cause=excerpt(str(error), 80)) from None
