"""SVG to PNG, since Discord shows no SVG."""

from collections.abc import Callable

from bot.charts.typefaces import Typeface


def draw(chart: Callable[[], str]) -> bytes:
    """Run a function that makes an SVG chart, and return the picture as PNG bytes.

    This is a worker's job, kept here so that the worker loads only charts.
    """
    return render(chart())


def render(svg: str) -> bytes:
    """Rasterise a chart with the bundled fonts only, so that it looks the same on any host."""
    # The bot's own process imports this module, and never draws.
    import resvg_py

    fonts = [str(typeface.file) for typeface in Typeface]
    return resvg_py.svg_to_bytes(svg_string=svg, skip_system_fonts=True, font_files=fonts)
