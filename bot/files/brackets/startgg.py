"""start.gg's GraphQL answers: sets wherever they stand, and standings if they were asked for."""

from collections import defaultdict
from collections.abc import Iterable

from pydantic import AliasPath, Field

from bot.files.brackets.draws import (
    UNNUMBERED,
    BracketEvent,
    BracketMatch,
    Id,
    agreeing,
    told_apart,
)
from bot.files.brackets.pages import Connection, missing_sets, missing_standings
from bot.files.brackets.shapes import Found, Shape, text_of
from bot.files.limits import MAX_RESULT_LENGTH, listed
from bot.files.score_texts import named_score
from bot.notes import Note
from ratings.score_forms import Score

_FINISHED = ("3", "COMPLETED")


class _Player(Shape):
    tag: str | None = Field(default=None, validation_alias="gamerTag")
    user: Id | None = Field(default=None, validation_alias=AliasPath("user", "id"))


class _Entrant(Shape):
    id: Id | None = None
    name: str | None = None
    participants: list[_Player] | None = None

    @property
    def key(self) -> Id:
        """Identify the entrant, by name if the query left out ids."""
        return self.id or self.name or self.player

    @property
    def player(self) -> str:
        """Give a lone player's tag, which has no team's prefix, or else the entrant's name."""
        tags = [each.tag for each in self.participants or () if each.tag]
        return tags.pop() if len(tags) == 1 else self.name or " / ".join(tags)

    @property
    def person(self) -> Id | None:
        """Identify a lone player by their account, if the query asked for it."""
        users = [each.user for each in self.participants or ()]
        return f"user {users[0]}" if len(users) == 1 and users[0] else None


class _Slot(Shape):
    entrant: _Entrant | None = None
    games: float | None = Field(
        default=None, validation_alias=AliasPath("standing", "stats", "score", "value")
    )


class _Set(Shape):
    id: Id | None = None
    state: str | None = None
    slots: list[_Slot | None] | None
    winner: Id | None = Field(None, validation_alias="winnerId")
    display_score: str | None = Field(None, validation_alias="displayScore")
    completed: str | None = Field(None, validation_alias="completedAt")
    started: str | None = Field(None, validation_alias="startedAt")


class _Standing(Shape):
    placement: int | None
    entrant: _Entrant | None


def is_set(found: Found) -> bool:
    """Tell whether an object is a set, which is start.gg's word for a match."""
    return "slots" in found.fields


def is_page(found: Found) -> bool:
    """Tell whether an object is one page of sets or standings, which says how many there are."""
    return found.key in ("sets", "standings") and "pageInfo" in found.fields


def is_standing(found: Found) -> bool:
    """Tell whether an object is an entrant's placing."""
    return found.key == "standings" and {"placement", "entrant"} <= found.fields.keys()


def draws(everything: Iterable[Found]) -> list[BracketEvent]:
    """Gather each event's sets and standings, from any number of pages."""
    by_event: defaultdict[str | None, BracketEvent] = defaultdict(BracketEvent)
    pages: defaultdict[tuple[str | None, str], list[Connection]] = defaultdict(list)
    for found in everything:
        if is_set(found):
            _add_set(_draw_of(found, by_event), found)
        elif is_page(found):
            _draw_of(found, by_event)
            pages[_event_of(found)[0], found.key].append(Connection.model_validate(found.fields))
        elif is_standing(found):
            standing, draw = _Standing.model_validate(found.fields), _draw_of(found, by_event)
            if standing.entrant and standing.placement:
                if standing.entrant.key not in draw.names:
                    _enter(draw, standing.entrant)
                draw.places[standing.entrant.key] = standing.placement
    for key, draw in by_event.items():
        draw.notices += missing_sets(pages[key, "sets"], len(draw.bouts))
        draw.notices += missing_standings(pages[key, "standings"], len(draw.places))
    _drop_repeats(by_event)
    _name_by_account(list(by_event.values()))
    for draw in by_event.values():
        # The standings of a running event are only how far each has come.
        if any(
            bout.no_result == "not_over" and bout.one and bout.two for bout in draw.bouts.values()
        ):
            draw.places.clear()
    return [draw for draw in by_event.values() if draw.bouts]


def _drop_repeats(by_event: dict[str | None, BracketEvent]) -> None:
    """A download that names no event may repeat the sets of one that does."""
    if not (nameless := by_event.get(None)):
        return
    named = [draw for draw in by_event.values() if draw is not nameless]
    for draw in named:
        for set_id, bout in draw.bouts.items():
            if not set_id.startswith(UNNUMBERED) and bout.no_result != "not_over":
                nameless.bouts.pop(set_id, None)


def _name_by_account(events: list[BracketEvent]) -> None:
    """Give each account one name in all events: its first tag, with a number if that is taken."""
    tags: dict[Id, str] = {}
    for draw in events:
        for entrant, person in draw.people.items():
            tags.setdefault(person, draw.names[entrant])
    shown = told_apart(tags)
    for draw in events:
        draw.names |= {entrant: shown[person] for entrant, person in draw.people.items()}
        if numbered := {shown[it] for it in draw.people.values() if shown[it] != tags[it]}:
            draw.notices.append(Note("sheet.notice.namesakes", names=listed(sorted(numbered))))


def _draw_of(found: Found, by_event: defaultdict[str | None, BracketEvent]) -> BracketEvent:
    key, name = _event_of(found)
    draw = by_event[key]
    draw.name = draw.name or name
    return draw


def _event_of(found: Found) -> tuple[str | None, str | None]:
    """Give what tells an object's event from others, and the event's name."""
    event = found.around.get("event")
    own_tournament = event.get("tournament") if event else None
    titles = (
        text_of(own_tournament, "name") or text_of(found.around.get("tournament"), "name"),
        text_of(event, "name"),
    )
    name = " - ".join(filter(None, titles)) or None
    return text_of(event, "id") or name, name


def _add_set(draw: BracketEvent, found: Found) -> None:
    played = _Set.model_validate(found.fields)
    first, second, *others = [slot or _Slot() for slot in [*(played.slots or ()), None, None]]
    one, two = (_enter(draw, slot.entrant) for slot in (first, second))
    scores = _scores(played, first, second)
    is_over = played.state in _FINISHED if played.state else played.winner or played.completed
    no_result = None
    if not is_over:
        no_result = "not_over"
    elif played.display_score == "DQ" or any((slot.games or 0) < 0 for slot in (first, second)):
        no_result = "marked_forfeit"
    elif any(slot.entrant for slot in others):
        no_result = "no_match"
    winner = played.winner if played.winner in (one, two) else None
    event_start = text_of(found.around.get("event"), "startAt")
    times = played.completed, played.started, event_start
    when = next((it for it in times if it and it != "0"), "")
    draw.add(
        played.id, BracketMatch(one, two, winner, agreeing(winner, one, *scores), when, no_result)
    )


def _enter(draw: BracketEvent, entrant: _Entrant | None) -> Id | None:
    if not entrant:
        return None
    draw.names[entrant.key] = entrant.player
    if entrant.person:
        draw.people[entrant.key] = entrant.person
    return entrant.key


def _scores(played: _Set, first: _Slot, second: _Slot) -> list[Score]:
    """Prefer the numbers to `displayScore`, in which names may hold digits and hyphens."""
    if first.games is not None or second.games is not None:
        return [(int(first.games or 0), int(second.games or 0))]
    if not (played.display_score and first.entrant and second.entrant):
        return []
    names = (it.name or it.player for it in (first.entrant, second.entrant))
    shown = named_score(played.display_score[:MAX_RESULT_LENGTH], *names)
    return [shown] if shown else []
