"""Each case needs a fresh process, in which numba has not been loaded."""

import subprocess
import sys

import pytest

pytestmark = pytest.mark.slow

PROGRAM = """
import sys
from ratings.world import sparing_memory, world_ranking
from tests.leagues import *
matches = {}
with sparing_memory():
    spared = world_ranking(matches, END, exact={})
loaded = "numba" in sys.modules
compiled = world_ranking(matches, END, exact={})
print(loaded, max(abs(a.rating / b.rating - 1) for a, b in zip(spared, compiled)) < 1e-6)
"""


@pytest.mark.parametrize(
    ("matches", "exact", "loads_numba"),
    [
        ("league(300, 20)", False, False),
        ("league(300, 20, formats=(2,))", False, False),
        ("one_match()", False, False),
        ("league(3000, 60)", False, True),
        ("league(300, 20)", True, True),
    ],
)
def test_only_heavy_work_loads_numba_and_the_result_is_the_same(matches, exact, loads_numba):
    command = [sys.executable, "-W", "error", "-c", PROGRAM.format(matches, exact, exact)]
    assert subprocess.check_output(command, text=True).split() == [str(loads_numba), "True"]
