"""Whom a player should meet next."""

from collections.abc import Mapping

import numpy as np

from ratings.forecast.strength import Strength
from ratings.match import Player
from ratings.weights import level_weight, pair_strength

_POINTS_IN_A_MATCH = 30


def helpful_opponents(
    me: Strength,
    others: Mapping[Player, Strength],
    pair_points: Mapping[Player, float],
    count: int = 3,
) -> list[Player]:
    """List who would tighten one's World bounds most, best first; among equals, the better known.

    `pair_points` is `time_weight * points`, summed over the matches against each opponent so far.
    Those who can add nothing more are left out.
    """
    players = sorted(others, key=lambda player: -others[player].certainty)
    level = level_weight(me.rating, np.array([others[player].rating for player in players]))
    played = np.array([pair_points.get(player, 0.0) for player in players])
    gain = pair_strength(level * (played + _POINTS_IN_A_MATCH)) - pair_strength(level * played)
    return [players[i] for i in np.argsort(-gain, kind="stable")[:count] if gain[i] > 0]
