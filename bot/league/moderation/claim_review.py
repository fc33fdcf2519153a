"""Pending claims, with what staff should know before they approve one."""

from collections import defaultdict
from dataclasses import dataclass

from bot.league.paging import Page
from bot.notes import Note
from bot.store.players import bans, careers, claims, players
from bot.store.players.claims import Claim
from bot.store.players.records import CareerSpan, Player
from bot.store.sqlite.db import Db, to_micros

_PAGE_SIZE = 5
_MOST_NAMED = 3


@dataclass(frozen=True, slots=True)
class ClaimCase:
    """A pending claim to an imported name, with the warnings that staff should read.

    `name` is the claimed player and `member` the claimant, each after any merges.
    """

    claim: Claim
    name: Player
    member: Player
    warnings: list[Note]


@dataclass(frozen=True, slots=True)
class ClaimPage:
    """One page of the pending claims, each with the claimed name's match history.

    `latest` is when the newest claim was made, in microseconds.
    """

    cases: list[tuple[ClaimCase, CareerSpan]]
    page: Page
    uncontested: int
    latest: int


async def listing(db: Db, server_id: int, number: int) -> ClaimPage:
    """Fetch a page of the pending claims, oldest first."""
    cases = await pending(db, server_id)
    page = Page.nearest(number, len(cases), _PAGE_SIZE)
    shown = cases[page.offset : page.offset + page.size]
    return ClaimPage(
        [(case, await careers.of_player(db, case.name.id)) for case in shown],
        page,
        sum(not case.warnings for case in cases),
        max((to_micros(case.claim.asked_at) for case in cases), default=0),
    )


async def one(
    db: Db, server_id: int, player_id: int | None, claimant_id: int | None
) -> tuple[ClaimCase, CareerSpan] | None:
    """Find one claim, if it is still pending."""
    for case in await pending(db, server_id):
        if (case.claim.player_id, case.claim.claimant_id) == (player_id, claimant_id):
            return case, await careers.of_player(db, case.name.id)
    return None


async def pending(db: Db, server_id: int) -> list[ClaimCase]:
    """List the claims that can still be approved. One with no warning is uncontested."""
    every = await claims.of_server(db, server_id)
    root = await careers.roots(db, (p for it in every for p in (it.player_id, it.claimant_id)))
    held = await careers.imported_names(db, root.values())
    people = await players.by_ids(db, [*root, *root.values(), *(name for _, name in held)])
    cases = [
        ClaimCase(claim, people[root[claim.player_id]], people[root[claim.claimant_id]], [])
        for claim in every
        if claim.state == "pending"
    ]
    cases = [it for it in cases if it.name.name and not it.name.user_id and it.member.user_id]
    met = await careers.meetings(db, (p.id for it in cases for p in (it.name, it.member)))
    banned = await bans.banned_players(db, server_id)
    claimants: dict[int, dict[int, Player]] = defaultdict(dict)
    for case in cases:
        claimants[case.name.id][case.member.id] = case.member
    # By member, then by name: what became of their claim to it.
    record: dict[int, dict[int, str]] = defaultdict(dict)
    for claim in every:
        state = "pending" if claim.state == "pending" else "rejected"
        record[root[claim.claimant_id]][claim.player_id] = state
    for member_id, name_id in held:
        record[member_id][name_id] = "held"
    for case in cases:
        name, member = case.name.id, case.member.id
        rivals = [it for it in claimants[name].values() if it.id != member]
        others = [it for it in record[member].items() if it[0] != case.claim.player_id]
        facts = {
            "repeated": case.claim.repeated,
            "met": frozenset((name, member)) in met,
            "banned": name in banned or member in banned,
        }
        case.warnings.extend(Note(f"claims.warn.{fact}") for fact, holds in facts.items() if holds)
        case.warnings.extend(_few([Note("claims.warn.rival", name=it.label) for it in rivals]))
        case.warnings.extend(
            _few([Note(f"claims.warn.{state}", name=people[it].label) for it, state in others])
        )
    return cases


def _few(notes: list[Note]) -> list[Note]:
    more = len(notes) - _MOST_NAMED
    return notes if more <= 0 else [*notes[:_MOST_NAMED], Note("weekly.more", count=more)]
