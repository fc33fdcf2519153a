import pytest

from ratings import elo


@pytest.mark.parametrize(
    ("match", "points"),
    [
        ((0, 0, 1, 0), 10),
        ((0, 0, 30, 29), 10),
        ((0, 0, 0, 30), -10),
        ((0, 0, 2, 2), 0),
        ((200, -200, 1, 0), 20 / 11),
        ((-200, 200, 1, 0), 200 / 11),
        ((200, -200, 1, 1), 10 - 200 / 11),
    ],
)
def test_change(match, points):
    assert elo.change(*match) == pytest.approx(points)
