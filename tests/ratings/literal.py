"""The World Ranking's rules written out plainly, sharing nothing with ratings.world."""

import math
from collections import Counter


def grouped(matches, as_of):
    """(group, group, score, score, time) oldest first. A group is (player, 0 for the newest)."""
    played = [m for m in matches if m.played_at <= as_of]
    played = [m for m in played if m.player1 != m.player2 and m.score1 + m.score2 > 0]
    older, held, closed, rows = Counter(), Counter(), Counter(), []
    for match in played:
        older.update(dict.fromkeys(match[1:3], match.score1 + match.score2))
    for played_at, one, two, a, b, *_ in sorted(played, key=lambda m: m.played_at)[::-1]:
        years = (as_of - played_at).total_seconds() / 86_400 / 365.25
        rows.append(((one, closed[one]), (two, closed[two]), a, b, 1 / (years**2 + 1)))
        for player in (one, two):
            held[player] += a + b
            older[player] -= a + b
            if held[player] > 2000 and older[player] > 1000:
                held[player] = 0
                closed[player] += 1
    return rows[::-1]


def mid_ratings(matches, as_of):
    rows = grouped(matches, as_of)
    ratings = {group: 1.0 for row in rows for group in row[:2]}
    for _ in range(50_000):
        for one, two, a, b, time in rows:
            ratio = ratings[one] / ratings[two]
            level = min(ratio, 1 / ratio)
            delta = (math.sqrt(1 / ratio) * a - math.sqrt(ratio) * b) * time * level / 1000
            factor = 1 + delta if delta > 0 else 1 / (1 - delta)
            ratings[one] *= factor
            ratings[two] /= factor
    return {player: rating for (player, age), rating in ratings.items() if age == 0}
