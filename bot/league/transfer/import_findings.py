"""What staff should read before they import a file."""

from collections.abc import Sequence
from typing import NamedTuple

from bot.files.entries import Entrant, Entry
from bot.files.reading.row_checks import alike_among
from bot.league.ladders import season_dates
from bot.league.matches.receipts import USUAL_SCORE
from bot.league.transfer.lookalikes import PlayerLookup
from bot.league.transfer.row_verdicts import Comparison, RowVerdict
from bot.notes import Note
from bot.store.ladders.records import Season, Server
from bot.store.matches.editions import Edition
from bot.store.matches.records import State
from bot.store.players import players
from bot.store.players.records import Player
from bot.store.sqlite.db import Db
from bot.store.standings import standings
from ratings.formats import PLAIN

_SPELLINGS_SHOWN = 6
_SECTIONS = {
    RowVerdict.DUPLICATE: "twins",
    RowVerdict.CORRECTION: "corrections",
    RowVerdict.REMATCH: "rematches",
    RowVerdict.OUTDATED: "outdated",
}


class Finding(NamedTuple):
    """One section of an import's preview, such as its new players or its corrected rows.

    Its heading is the message `import.found.<kind>`. `lines` may be only the first of `total`.
    """

    kind: str
    total: int
    lines: list[Note]


async def findings(
    db: Db,
    server: Server,
    known_seasons: Sequence[Season],
    comparison: Comparison,
    newcomers: list[Entrant],
    people: PlayerLookup,
) -> list[Finding]:
    """List what staff should check in a file, by kind, leaving out the empty kinds."""
    compared = [row for row in comparison.rows if row.verdict in _SECTIONS]
    matches = [row.match for row in compared if row.match] + comparison.dropped
    named = {player for match in matches for player in (match.player1, match.player2)}
    named.update(player for entrant in newcomers for player in people.resembled(entrant))
    stored = await players.by_ids(db, named)
    written = [
        row
        for row in comparison.rows
        if row.verdict in (RowVerdict.NEW, RowVerdict.REMATCH, RowVerdict.CORRECTION)
    ]
    moments = [row.entry.played_at for row in written]
    moments += [
        r.match.played_at for r in written if r.match and r.verdict is RowVerdict.CORRECTION
    ]
    closed = list(season_dates.closed_holding(known_seasons, moments))
    if tied := [tie.player_id for tie in comparison.ties]:
        others = (season for season in known_seasons if season.closed and season not in closed)
        closed += [season for season in others if await standings.of_players(db, season.id, tied)]
    found: dict[str, list[Note]] = {
        "closed": season_dates.warnings(closed),
        "ties": [Note("import.tie", name=it.name, account=it.account) for it in comparison.ties],
        "not_tied": comparison.not_tied,
        **{kind: [] for kind in _SECTIONS.values()},
        "dropped": [_match(match, stored, server) for match in comparison.dropped],
        "unusual": [
            _row(row.entry, server)
            for row in written
            if max(row.entry.score1, row.entry.score2) > USUAL_SCORE
        ],
        "resembling": [
            Note("import.resembles", name=entrant.name, player=_marked(stored[player]))
            for entrant in newcomers
            for player in people.resembled(entrant)
        ],
        "alike": [
            Note("import.newcomer", name=" ≈ ".join(it.name for it in group[:_SPELLINGS_SHOWN]))
            for group in alike_among(newcomers)
        ],
        "newcomers": [Note("import.newcomer", name=entrant.name) for entrant in newcomers],
    }
    for row in compared:
        if row.match:
            kind, match = _SECTIONS[row.verdict], _match(row.match, stored, server)
            found[kind].append(
                Note(f"import.line_of.{kind}", row=_row(row.entry, server), match=match)
            )
    return [Finding(kind, len(lines), lines) for kind, lines in found.items() if lines]


def _row(entry: Entry, server: Server) -> Note:
    return Note(
        "import.row",
        line=entry.line,
        day=server.day_of(entry.played_at),
        one=entry.player1.name,
        two=entry.player2.name,
        score=_score(entry),
    )


def _match(match: Edition, stored: dict[int, Player], server: Server) -> Note:
    summary = Note(
        "match.summary",
        number=match.number,
        day=server.day_of(match.played_at),
        one=stored[match.player1].label,
        two=stored[match.player2].label,
        score=_score(match),
    )
    if match.state in (State.OPEN, State.CONFIRMED, State.SETTLED):
        return summary
    return Note("match.with_state", match=summary, state=Note(f"state.{match.state}"))


def _score(played: Entry | Edition) -> Note:
    result = played.result
    key = "match.score" if result.format == PLAIN else "match.score_and_format"
    return Note(
        key, score1=result.score1, score2=result.score2, format=Note.of_format(result.format)
    )


def _marked(player: Player) -> Note:
    return Note("player.member" if player.user_id else "player.imported", name=player.label)
