"""The rating systems by name, and what they share in a table."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Literal, get_args

# Those that move match by match. Each is a field of `replay.Rating`.
Running = Literal["park", "elo"]
System = Literal["park", "world", "elo"]

RUNNING: tuple[Running, ...] = get_args(Running)
SYSTEMS: tuple[System, ...] = get_args(System)
DECIMALS_SHOWN: dict[System, int] = {"world": 2, "park": 0, "elo": 1}


def shown(system: System, rating: float) -> str:
    """Write a rating with as many decimals as its system shows."""
    return f"{rating:z.{DECIMALS_SHOWN[system]}f}"


def shared_ranks(best_first: Iterable[object], start: int = 1) -> Iterator[int]:
    """Give each value of a sorted list its rank. Equal values share one, as in 1, 1, 3."""
    rank, above = start, object()
    for position, value in enumerate(best_first, start):
        if value != above:
            rank, above = position, value
        yield rank


def board_ranks(ratings: Mapping[int, float]) -> dict[int, int]:
    """Map player ids to their ranks in a board's order: best first, and equals by id."""
    order = sorted(ratings, key=lambda player_id: (-ratings[player_id], player_id))
    return dict(zip(order, shared_ranks(map(ratings.get, order)), strict=True))
