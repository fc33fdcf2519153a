"""Finding the match, already in the log, that a new report may be about."""

from collections.abc import Iterator
from datetime import timedelta

from bot.league.events.fixtures import Prospects
from bot.league.matches.confirmation import can_undo
from bot.league.same_match import SAME_MATCH_WITHIN, dated_key_of, key_of
from bot.store.ladders.records import Server
from bot.store.matches.records import State, StoredMatch
from ratings import Match

REPEAT_WITHIN = timedelta(minutes=1)


def on_the_ladder(
    server: Server, reported: Match[int], lately: list[StoredMatch]
) -> Iterator[StoredMatch]:
    """Yield the pair's latest matches that a new report may repeat, the likeliest first."""
    now, reporter = reported.played_at, reported.player1
    score = reported.score1, reported.score2
    same = [match for match in lately if key_of(match) == key_of(reported)]
    recent = [match for match in lately if now - match.played_at <= SAME_MATCH_WITHIN]
    theirs = [match for match in recent if match.player2 == reporter]
    yield from (match for match in theirs if match in same and match.state.awaits_answer)
    yield from (match for match in reversed(theirs) if match in same)
    yield from (match for match in reversed(same) if now - match.played_at <= REPEAT_WITHIN)
    # Both say that they won, or both that they lost, by one score.
    yield from (match for match in reversed(theirs) if (match.score1, match.score2) == score)
    entered_for_them = (match for match in same if not match.is_players_own_report)
    same_today = dated_key_of(reported, server)
    yield from (match for match in entered_for_them if dated_key_of(match, server) == same_today)


def in_events(
    reported: Match[int],
    lately: list[StoredMatch],
    prospects: Prospects,
    names_fixture: bool,
) -> Iterator[StoredMatch]:
    """Yield further matches that a report may repeat or correct, where an event is at stake."""
    now, reporter = reported.played_at, reported.player1
    open_events = {opening.id.event_id for opening in prospects.possible}
    for match in reversed(lately):
        is_recent = now - match.played_at <= SAME_MATCH_WITHIN
        is_unanswered = match.player2 == reporter and match.state.awaits_answer
        led_here = match.event_id in open_events
        if key_of(match) == key_of(reported):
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
