"""Finding the match, already in the log, that a new report may be about."""

from collections.abc import Iterator
from datetime import datetime, timedelta

from bot.league.events.fixtures import Prospects
from bot.league.matches.confirmation import can_undo
from bot.store.ladders.records import Server
from bot.store.matches.records import State, StoredMatch
from ratings.score import Result

SAME_MATCH_WITHIN = timedelta(minutes=30)
REPEAT_WITHIN = timedelta(minutes=1)


def on_the_ladder(
    server: Server, now: datetime, reporter: int, result: Result, lately: list[StoredMatch]
) -> Iterator[StoredMatch]:
    """Yield those of a pair's latest matches that a report looks like, the likeliest first."""
    score = result.score1, result.score2
    same = [match for match in lately if match.score_of(reporter) == score]
    recent = [match for match in lately if now - match.played_at <= SAME_MATCH_WITHIN]
    theirs = [match for match in recent if match.player2 == reporter]
    yield from (match for match in theirs if match in same and match.state.awaits_answer)
    yield from (match for match in reversed(theirs) if match in same)
    yield from (match for match in reversed(same) if now - match.played_at <= REPEAT_WITHIN)
    # Both say that they won, or both that they lost, by one score.
    yield from (match for match in reversed(theirs) if (match.score1, match.score2) == score)
    entered_for_them = (match for match in same if not match.is_players_own_report)
    yield from (it for it in entered_for_them if server.day_of(it.played_at) == server.day_of(now))


def in_events(
    now: datetime,
    reporter: int,
    result: Result,
    lately: list[StoredMatch],
    prospects: Prospects,
    names_fixture: bool,
) -> Iterator[StoredMatch]:
    """Yield the further matches to ask about where a mistake could decide an event."""
    open_events = {opening.id.event_id for opening in prospects.possible}
    for match in reversed(lately):
        is_recent = now - match.played_at <= SAME_MATCH_WITHIN
        is_unanswered = match.player2 == reporter and match.state.awaits_answer
        led_here = match.event_id in open_events
        if match.score_of(reporter) == (result.score1, result.score2):
            matters = bool(match.event_id or open_events)
            is_suspect = led_here or (matters and (is_recent or is_unanswered))
        elif match.state == State.DISPUTED:
            is_suspect = match.event_id is not None
        else:
            may_correct_own = match.player1 == reporter and can_undo(match, now)
            may_correct = may_correct_own or (is_recent and is_unanswered)
            is_suspect = led_here and may_correct and not names_fixture
        if is_suspect:
            yield match
