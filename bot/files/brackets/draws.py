"""A bracket in no site's terms, and the records that it gives."""

import re
from collections import Counter
from dataclasses import dataclass, field
from datetime import UTC, datetime

from bot.errors import UserError
from bot.files.entries import LeftOut, Placed
from bot.files.limits import MAX_MATCHES, MAX_NAME_LENGTH, excerpt
from bot.files.records import Record, Source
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

_EMAIL = re.compile(r"<?([\w.+-]{1,64})@[\w-]{1,63}(?:\.[\w-]{1,63})+>?")


@dataclass(frozen=True, slots=True)
class Bout:
    """`no_result` is a key under `sheet.row`. With a winner and no `score`, it counts as 1-0."""

    one: Id | None
    two: Id | None
    winner: Id | None
    score: Score | None
    when: str
    no_result: str | None = None


@dataclass
class Draw:
    """One event. Its bouts are kept by id, since a download may repeat them.

    The site has it in `pages` pages, of which the files hold `pages_given`.
    """

    name: str | None = None
    names: dict[Id, str] = field(default_factory=dict)
    places: dict[Id, int] = field(default_factory=dict)
    bouts: dict[Id, Bout] = field(default_factory=dict)
    pages: int = 0
    pages_given: int = 0

    def add(self, bout_id: Id | None, bout: Bout) -> None:
        """Keep a bout, unless another download has it further on."""
        key = bout_id or f"{UNNUMBERED}{len(self.bouts)}"
        if key not in self.bouts or bout.no_result != "not_over":
            self.bouts[key] = bout


def draw_source(draw: Draw, site: str, kind: str, event: str | None) -> Source:
    """Open a draw as a source. One with no name is called after its site and its first day."""
    names = _shown_names(draw.names)
    event = event or draw.name or f"{site} {_first_day(draw)}".strip()
    bouts = enumerate(draw.bouts.values(), 1)
    records = [_record(number, bout, names, event) for number, bout in bouts]
    notices = []
    if draw.pages_given < draw.pages:
        notices.append(Note("sheet.notice.pages", given=draw.pages_given, total=draw.pages))
    return Source(
        lambda: iter(records), kind, notices=notices, placings=_placings(draw, names, event)
    )


def _shown_names(written: dict[Id, str]) -> dict[Id, str]:
    """Drop e-mail addresses, and team tags unless they alone tell two entrants apart."""
    whole = {key: _without_email(name[: 2 * MAX_NAME_LENGTH]) for key, name in written.items()}
    bare = {key: re.split("[|｜]", name)[-1].strip() or name for key, name in whole.items()}
    bearers = Counter(map(name_key, bare.values()))
    shown, used = {}, Counter[str]()
    for key in written:
        name = whole[key] if bearers[name_key(bare[key])] > 1 else bare[key]
        used[name_key(name)] += 1
        shown[key] = name if used[name_key(name)] == 1 else f"{name} ({used[name_key(name)]})"
    return shown


def _without_email(name: str) -> str:
    """Someone invited by address alone goes by the part before its @."""
    if not _EMAIL.search(name):
        return name.strip()
    return _EMAIL.sub("", name).strip(" ()") or _EMAIL.sub(r"\1", name).strip(" ()")


def _first_day(draw: Draw) -> str:
    moments: list[datetime] = [
        moment.replace(tzinfo=moment.tzinfo or UTC)
        for bout in draw.bouts.values()
        if not bout.no_result and (moment := readings(bout.when).get("ymd"))
    ]
    return f"{min(moments):%Y-%m-%d}" if moments else ""


def _record(number: int, bout: Bout, names: dict[Id, str], event: str) -> Record | LeftOut:
    one, two = names.get(bout.one or "", ""), names.get(bout.two or "", "")
    no_result = bout.no_result or (None if bout.one and bout.two else "bye")
    if no_result:
        pair = " - ".join(excerpt(name) for name in (one, two) if name)
        return LeftOut(number, UserError(f"sheet.row.{no_result}"), bad=False, place=pair)
    winner = {bout.one: one, bout.two: two}.get(bout.winner, "")
    score = "{}-{}".format(*bout.score) if bout.score else ""
    return Record(
        bout.when, player1=one, player2=two, score=score, winner=winner, event=event, line=number
    )


def _placings(draw: Draw, names: dict[Id, str], event: str) -> list[Placed]:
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
