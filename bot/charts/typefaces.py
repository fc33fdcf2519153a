"""The bundled fonts: which draws what, and how wide. They are opened on first use."""

from enum import Enum
from functools import cache, lru_cache
from pathlib import Path
from typing import Any


class Typeface(Enum):
    """The bundled fonts, in order of preference.

    Noto lacks letters such as Ł, č and ї, and Arabic and Hebrew.
    """

    NOTO = "Noto Sans CJK JP"
    DEJAVU = "DejaVu Sans"

    @property
    def file(self) -> Path:
        if self is Typeface.DEJAVU:
            return Path(__file__).parent / "fonts" / "DejaVuSans.ttf"
        from noto_cjk_sans_jp_regular import FONT_PATH  # type: ignore[import-untyped]

        return Path(str(FONT_PATH))

    def draws(self, text: str) -> bool:
        """Tell whether the font has a glyph for every character."""
        return all(_font(self).get_nominal_glyph(ord(character)) for character in text)


@lru_cache(maxsize=4096)
def ems(typeface: Typeface, text: str) -> float:
    """Measure the width of `text` at size 1, shaped as resvg and browsers shape it."""
    font, buffer = _font(typeface), _harfbuzz().Buffer()
    buffer.add_str(text)
    buffer.guess_segment_properties()
    _harfbuzz().shape(font, buffer)
    return float(sum(glyph.x_advance for glyph in buffer.glyph_positions) / font.face.upem)


@cache
def _font(typeface: Typeface) -> Any:
    harfbuzz = _harfbuzz()
    return harfbuzz.Font(harfbuzz.Face(harfbuzz.Blob.from_file_path(str(typeface.file))))


def _harfbuzz() -> Any:
    import uharfbuzz  # type: ignore[import-untyped]

    return uharfbuzz
