"""A bracket in no site's terms, and the records that it gives."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime

from bot.errors import UserError
from bot.files.addresses import without_address
from bot.files.entries import LeftOut, Placed
from bot.files.limits import MAX_MATCHES, MAX_NAME_LENGTH, excerpt, listed
from bot.files.records import RawRow, RowSource
from bot.files.roster import Roster, read_event_name
from bot.notes import Note
from bot.text.dates import readings
from bot.text.names import name_key
from ratings.score import MAX_SCORE
from ratings.score_forms import Score

# A site's id for something, which it may write as a number or as text.
Id = str
# Begins the key of a bout to which the site gave no id.
UNNUMBERED = "#"


@dataclass(frozen=True, slots=True)
class BracketMatch:
    """`no_result` is a key under `sheet.row`. With a winner and no `score`, it counts as 1-0."""

    one: Id | None
    two: Id | None
    winner: Id | None
    score: Score | None
    when: str
    no_result: str | None = None


@dataclass
class BracketEvent:
    """One event. Its bouts are kept by id, since a download may repeat them.

    `people` gives an entrant's account on the site, which is the same in every event.
    """

    name: str | None = None
    names: dict[Id, str] = field(default_factory=dict)
    places: dict[Id, int] = field(default_factory=dict)
    bouts: dict[Id, BracketMatch] = field(default_factory=dict)
    people: dict[Id, Id] = field(default_factory=dict)
    notices: list[Note] = field(default_factory=list)

    def add(self, bout_id: Id | None, bout: BracketMatch) -> None:
        """Keep a bout, unless another download has it further on."""
        key = bout_id or f"{UNNUMBERED}{len(self.bouts)}"
        if key not in self.bouts or bout.no_result != "not_over":
            self.bouts[key] = bout


def draw_source(draw: BracketEvent, site: str, kind: str, event: str | None) -> RowSource:
    """Open a draw as a source. One with no name is called after its site and its first day."""
    names, numbered = _shown_names(draw)
    event = event or draw.name or f"{site} {_first_day(draw)}".strip()
    bouts = enumerate(draw.bouts.values(), 1)
    records = [_record(number, bout, names, event) for number, bout in bouts]
    notices = list(draw.notices)
    if numbered:
        notices.append(Note("sheet.notice.namesakes", names=listed(numbered)))
    return RowSource(
        lambda: iter(records), kind, notices=notices, placings=_placings(draw, names, event)
    )


def _shown_names(draw: BracketEvent) -> tuple[dict[Id, str], list[str]]:
    """Name each entrant, and list the names that needed a number to tell two people apart.

    E-mail addresses are dropped, and so are team tags unless they alone tell people apart.
    """
    person = {key: draw.people.get(key, key) for key in draw.names}
    whole = {
        person[key]: without_address(name)[: 2 * MAX_NAME_LENGTH].strip()
        for key, name in draw.names.items()
    }
    bare = {key: re.split("[|｜]", name)[-1].strip() or name for key, name in whole.items()}
    bearers = Counter(map(name_key, bare.values()))
    plain = {key: whole[key] if bearers[name_key(it)] > 1 else it for key, it in bare.items()}
    shown = told_apart(plain)
    numbered = [name for key, name in shown.items() if name != plain[key]]
    return {key: shown[person[key]] for key in person}, numbered


def told_apart(names: dict[Id, str]) -> dict[Id, str]:
    """Put a number after each name that an earlier one has too."""
    shown, used = {}, Counter[str]()
    for key, name in names.items():
        alike = name_key(name[: 2 * MAX_NAME_LENGTH])
        used[alike] += 1
        shown[key] = name if used[alike] == 1 else f"{name} ({used[alike]})"
    return shown


def _first_day(draw: BracketEvent) -> str:
    moments: list[datetime] = [
        moment.replace(tzinfo=moment.tzinfo or UTC)
        for bout in draw.bouts.values()
        if not bout.no_result and (moment := readings(bout.when).get("ymd"))
    ]
    return f"{min(moments):%Y-%m-%d}" if moments else ""


def _record(number: int, bout: BracketMatch, names: dict[Id, str], event: str) -> RawRow | LeftOut:
    one, two = names.get(bout.one or "", ""), names.get(bout.two or "", "")
    no_result = bout.no_result or (None if bout.one and bout.two else "bye")
    if no_result:
        pair = " - ".join(excerpt(name) for name in (one, two) if name)
        return LeftOut(number, UserError(f"sheet.row.{no_result}"), bad=False, place=pair)
    winner = {bout.one: one, bout.two: two}.get(bout.winner, "")
    score = "{}-{}".format(*bout.score) if bout.score else ""
    return RawRow(
        bout.when, player1=one, player2=two, score=score, winner=winner, event=event, line=number
    )


def _placings(draw: BracketEvent, names: dict[Id, str], event: str) -> list[Placed]:
    decided = [it for it in draw.bouts.values() if it.winner and it.one and it.two]
    wins = Counter(bout.winner for bout in decided)
    played = Counter(entrant for bout in decided for entrant in (bout.one, bout.two))
    roster, placings, title = Roster(), [], read_event_name(event)
    for entrant in sorted(draw.places, key=draw.places.__getitem__):
        place = draw.places[entrant]
        try:
            player = roster.find(names.get(entrant, ""), "")
        except UserError:
            continue  # A bye, or a name that its matches' rows already complain of.
        if title and 0 < place <= MAX_MATCHES:
            won = wins[entrant]
            placings.append(Placed(title, place, player, won, played[entrant] - won))
    return placings


def agreeing(winner: Id | None, one: Id | None, *scores: Score) -> Score | None:
    """Choose the first reading of a score that has the winner ahead. `one` is its first side."""
    for own, other in scores:
        is_ahead = own > other if winner == one else other > own
        if max(own, other) <= MAX_SCORE and (is_ahead or not winner):
            return own, other
    return None
