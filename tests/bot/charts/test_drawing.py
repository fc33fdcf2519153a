import io
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from PIL import Image

from bot.charts.drawing import range_chart, rating_chart

# A missing glyph or a collapsed axis is only a warning to matplotlib.
pytestmark = pytest.mark.filterwarnings("error")

START = datetime(1872, 11, 30, tzinfo=UTC)
RATING_BLUE, BOUND_GOLD = (0x5E, 0xC8, 0xFF), (0xFF, 0xC9, 0x4D)


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))


def where(png, colour):
    """The rows and columns of the pixels of one colour."""
    return np.nonzero((pixels(png)[..., :3] == colour).all(axis=2))


def every(step, count):
    return [START + step * index for index in range(count)]


def titled(title):
    return rating_chart(title, [START], [5000])


def is_an_opaque_card_with_clear_edges(png):
    picture = pixels(png)
    edges = np.concatenate([picture[:, :4], picture[:, -4:]])
    return (picture[..., 3] == 255).all() and (edges == picture[0, 0]).all()


@pytest.mark.parametrize("seconds", [0, 0.001, 4, 3600, 4 * 86_400, 5e6, 6e7, 150 * 3.156e7])
def test_a_rise_is_drawn_rising_over_any_span(seconds):
    png = rating_chart("Aoi", every(timedelta(seconds=seconds), 2), [-10, 10])
    rows, columns = where(png, RATING_BLUE)
    assert np.corrcoef(columns, -rows)[0, 1] > 0.99
    assert np.ptp(columns) > 350
    assert is_an_opaque_card_with_clear_edges(png)


@pytest.mark.parametrize("count", [1, 3])
@pytest.mark.parametrize("bounds", [(0.99, 1.01), (0.4, 2.5), (1e-7, 1e7)])
def test_the_lower_bound_is_drawn_under_the_rating(count, bounds):
    png = rating_chart("Aoi", every(timedelta(days=9), count), [1.0] * count, [bounds] * count)
    assert where(png, BOUND_GOLD)[0].min() > pixels(png).shape[0] / 2
    assert is_an_opaque_card_with_clear_edges(png)


def test_a_single_peak_survives_among_thousands_of_points():
    ratings = [5000] * 5000
    ratings[1234] = 6000
    rows, _ = where(rating_chart("Aoi", every(timedelta(hours=5), 5000), ratings), RATING_BLUE)
    assert np.ptp(rows) > 250


def test_each_script_has_its_own_glyphs():
    names = ["", "ゆ", "う", "山", "田", "김", "민", "é", "Ж"]
    assert len({titled(name) for name in names}) == len(names)


@pytest.mark.parametrize("decorated", ["Aoi🔥", "👨\u200d🎨 Aoi\ufe0f", "𝓐𝓸𝓲", "Aoi\n", "Aoiส"])
def test_what_the_fonts_lack_is_dropped_or_made_plain(decorated):
    assert titled(decorated) == titled("Aoi")


@pytest.mark.parametrize(
    "name", [r"$\nonsense{$", "W" * 300, "ぷ" * 100, "🔥"], ids=lambda n: n[:9]
)
def test_any_name_is_plain_text_that_fits(name):
    png = range_chart(name, [(f"1. {name}", 2, 3, 4.5), (name, 1e-4, 0.1, 100)])
    assert is_an_opaque_card_with_clear_edges(png)


def test_ranges_are_marked_at_the_lower_bound_whatever_the_mid():
    png = range_chart("World", [("1. Steady", 2, 2.2, 2.42), ("2. Lucky", 1, 3, 9)])
    middle = np.mean(where(png, RATING_BLUE)[0])

    def ends(colour):
        rows, columns = where(png, colour)
        return columns[rows < middle].max(), columns[rows > middle + 20].max()

    (steady_lower, lucky_lower), (steady_mid, lucky_mid) = ends(BOUND_GOLD), ends(RATING_BLUE)
    assert lucky_lower < steady_lower < steady_mid < lucky_mid
