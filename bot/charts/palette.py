"""The colours of every picture.

A shape carries its colour twice: as an attribute, since resvg has no CSS variables, and as a class
such as `fill-ink` or `stroke-grid`, by which a page's style sheet can override it.
"""

from enum import Enum


class Colour(Enum):
    CARD = "#20242e"
    PANEL = "#2c3240"
    GRID = "#3d4456"
    MUTED = "#aab2c5"
    INK = "#f2f4f8"
    LINE = "#5ec8ff"
    BAND = "#2d4f6e"
    ACCENT = "#ffc94d"
    # A cross table's results look the same in any theme, since white means a win and black a loss.
    WHITE = "#ffffff"
    BLACK = "#000000"
    WON = "#8fd3ff"
    LOST = "#b4bac8"
