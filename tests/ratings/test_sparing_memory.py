"""Each case needs a fresh process, in which numba has not been loaded."""

import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import ratings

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
        ("league(30, 40, formats=(1,))", False, False),
        ("league(1500, 100, formats=(1,))", False, False),
        ("one_match()", False, False),
        ("league(20, 6)", True, False),
        ("league(3000, 60)", False, True),
        ("league(300, 20)", True, True),
    ],
)
def test_only_heavy_work_loads_numba_and_the_result_is_the_same(matches, exact, loads_numba):
    command = [sys.executable, "-W", "error", "-c", PROGRAM.format(matches, exact, exact)]
    assert subprocess.check_output(command, text=True).split() == [str(loads_numba), "True"]


NUDGE_ONCE = """
import numpy as np
from ratings.world.nudging import nudge
print(nudge(np.ones(1)))
"""
NUDGING = """
from ratings.world.amount import amount
from ratings.world.compiled import kernel
@kernel
def nudge(ratings):
    return ratings[0] + amount()
"""
AMOUNT = """
from ratings.world.compiled import subroutine
@subroutine
def amount():
    return {}
"""


def test_a_cached_kernel_is_compiled_again_when_only_a_subroutine_has_changed(tmp_path):
    skipped = shutil.ignore_patterns("__pycache__")
    package = shutil.copytree(Path(ratings.__file__).parent, tmp_path / "ratings", ignore=skipped)
    (package / "world" / "nudging.py").write_text(NUDGING)
    for amount in (1, 20):
        (package / "world" / "amount.py").write_text(AMOUNT.format(amount))
        printed = subprocess.check_output([sys.executable, "-c", NUDGE_ONCE], cwd=tmp_path)
        assert float(printed) == 1 + amount
