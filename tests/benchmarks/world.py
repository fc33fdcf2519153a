"""The World Ranking against the literal loop: `uv run python -m tests.benchmarks.world`.

Times are CPU seconds. Ours is a whole warm call; C is the loop alone.
"""

import argparse
import ctypes
import shutil
import subprocess
import tempfile
import time
from collections import Counter
from datetime import UTC, datetime
from pathlib import Path
from statistics import median

import numpy as np

from ratings.match import Match, in_played_order
from ratings.world import world_ranking
from tests import leagues
from tests.ratings.files import (
    FOOTBALL,
    PUYO,
    TABLE_TENNIS_LEAGUE,
    TABLE_TENNIS_WOMEN,
    TENNIS,
    read_matches,
)
from tests.ratings.literal import grouped

LITERAL_LOOP = """
#include <math.h>
void passes(int count, const int *one, const int *two, const double *a, const double *b,
            const double *time, double *rating) {
    for (int pass = 0; pass < 50000; pass++)
        for (int m = 0; m < count; m++) {
            double A = rating[one[m]], B = rating[two[m]];
            double level = A < B ? A / B : B / A;
            double delta = (sqrt(B / A) * a[m] - sqrt(A / B) * b[m]) * time[m] * level / 1000;
            if (delta > 0) { A *= 1 + delta; B /= 1 + delta; }
            else           { A /= 1 - delta; B *= 1 - delta; }
            rating[one[m]] = A; rating[two[m]] = B;
        }
}
"""
SHAPES = (*leagues.HARD_SHAPES, leagues.uneven, leagues.pecking_order)
HISTORIES = {
    "puyo": lambda seed: read_matches(PUYO),
    "football": lambda seed: read_matches(FOOTBALL),
    "tt-league": lambda seed: read_matches(TABLE_TENNIS_LEAGUE),
    "tt-women": lambda seed: read_matches(TABLE_TENNIS_WOMEN),
    "tennis": lambda seed: read_matches(TENNIS),
    "club": lambda seed: leagues.league(1000, 60, seed, formats=(1,)),
    "loose": lambda seed: leagues.league(120, 30, seed, formats=(1,), days=200),
    "300": lambda seed: leagues.league(300, 20, seed),
    "14k": lambda seed: leagues.league(14_000, 1500, seed),
    "100k": lambda seed: leagues.league(100_000, 5000, seed),
    "100k-ft2": lambda seed: leagues.league(100_000, 5000, seed, formats=(2,)),
    "100k-ft1": lambda seed: leagues.league(100_000, 5000, seed, formats=(1,)),
    "names": lambda seed: leagues.league(30_000, 40_000, seed, formats=(1,)),
    "long-chain": lambda seed: leagues.chain(2000, seed),
    "1m": lambda seed: leagues.league(1_000_000, 5000, seed),
    **{shape.__name__: lambda seed, shape=shape: shape(seed=seed) for shape in SHAPES},
}
SMALL = ("300", "club", "loose", *(shape.__name__ for shape in SHAPES))
# Beyond this the literal passes take many minutes, so only the default is timed.
MOST_FOR_LITERAL = 200_000


def timed(function, *arguments):
    started = time.process_time()
    result = function(*arguments)
    return result, time.process_time() - started


def compile_loop(folder):
    if not (compiler := shutil.which("cc")):
        print("There is no C compiler, so `exact=True` stands in for the C loop.")
        return None
    library = Path(folder) / "literal.so"
    command = [compiler, "-O2", "-shared", "-fPIC", "-o", library, "-x", "c", "-", "-lm"]
    subprocess.run(command, input=LITERAL_LOOP, text=True, check=True)
    return ctypes.CDLL(str(library)).passes


def by_c(loop, matches, as_of):
    numbers, rows = {}, grouped(matches, as_of)
    sides = [[numbers.setdefault(row[side], len(numbers)) for row in rows] for side in (0, 1)]
    figures = [[row[column] for row in rows] for column in (2, 3, 4)]
    ratings = np.ones(len(numbers))
    arrays = [*np.array(sides, np.intc), *np.array(figures, float), ratings]
    _, seconds = timed(loop, len(rows), *(array.ctypes for array in arrays))
    return {player: ratings[n] for (player, age), n in numbers.items() if age == 0}, seconds


def by_exact(matches, as_of):
    rows, seconds = timed(world_ranking, matches, as_of, True)
    return {row.player: row.rating for row in rows}, seconds


def literally(loop, matches, as_of):
    return by_c(loop, matches, as_of) if loop else by_exact(matches, as_of)


def measure(matches, as_of, loop):
    rows = world_ranking(matches, as_of)
    seconds = median(timed(world_ranking, matches, as_of)[1] for _ in range(3))
    yield f"{len(matches):,} matches in {seconds * 1000:.1f} ms"
    if len(matches) > MOST_FOR_LITERAL:
        return
    ratings, slow = literally(loop, matches, as_of)
    yield f"literal {slow:.2f} s, {slow / seconds:.1f}x"
    yield f"worst error {worst_error(rows, ratings):.4%}"


def worst_error(rows, ratings):
    return max(abs(row.rating / ratings[row.player] - 1) for row in rows)


def summarise(name, ladders, loop):
    """Print the worst error, and the times against the literal loop, over many ladders."""
    errors, ratios = [], []
    for matches in ladders:
        as_of = max(match.played_at for match in matches)
        rows, seconds = timed(world_ranking, matches, as_of)
        ratings, slow = literally(loop, matches, as_of)
        errors.append(worst_error(rows, ratings))
        ratios.append(slow / seconds)
    if not errors:
        print(f"{name}: skipped, as it has too few matches")
        return
    speeds = f"median {median(ratios):.1f}x, slowest {min(ratios):.2f}x"
    print(f"{name}: {len(errors)} ladders | worst error {max(errors):.4%} | {speeds}", flush=True)


def stretches(matches, length):
    """Cut a history into ladders of one length, as if each were all that a scene had played."""
    ordered = in_played_order(matches)
    return (ordered[end - length : end] for end in range(len(ordered), length - 1, -length))


def among_busiest(matches, players):
    """Keep the matches between the busiest players, as if they were a scene of their own."""
    played = Counter(player for match in matches for player in (match.player1, match.player2))
    busiest = {player for player, _ in played.most_common(players)}
    return [match for match in matches if {match.player1, match.player2} <= busiest]


def as_single_games(matches):
    """Keep only who won each match, and leave out the draws."""
    return [
        Match(played_at, one, two, int(score1 > score2), int(score2 > score1))
        for played_at, one, two, score1, score2, *_ in matches
        if score1 != score2
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("histories", nargs="*", help=f"of {', '.join(HISTORIES)} (default: all)")
    parser.add_argument("--seed", type=int, default=datetime.now(UTC).microsecond)
    parser.add_argument("--sweep", type=int, metavar="SEEDS", help="try small ladders instead")
    parser.add_argument("--stretches", type=int, metavar="MATCHES", help="cut each history up")
    parser.add_argument("--busiest", type=int, metavar="PLAYERS", help="keep only their matches")
    parser.add_argument("--single-games", action="store_true", help="score each match 1-0")
    options = parser.parse_args()
    print(f"seed {options.seed}")
    with tempfile.TemporaryDirectory() as folder:
        loop = compile_loop(folder)
        world_ranking(leagues.league(), leagues.END)  # Loads the compiled code.
        if options.sweep:
            seeds = range(options.seed, options.seed + options.sweep)
            for name in options.histories or SMALL:
                summarise(name, map(HISTORIES[name], seeds), loop)
            return
        for name in options.histories or HISTORIES:
            try:
                matches = HISTORIES[name](options.seed)
            except FileNotFoundError as error:
                print(f"{name}: skipped, as there is no {error.filename}")
                continue
            if options.busiest:
                matches = among_busiest(matches, options.busiest)
            if options.single_games:
                matches = as_single_games(matches)
            if options.stretches:
                summarise(name, stretches(matches, options.stretches), loop)
                continue
            as_of = max(match.played_at for match in matches)
            print(f"{name}:", " | ".join(measure(matches, as_of, loop)), flush=True)


if __name__ == "__main__":
    main()
