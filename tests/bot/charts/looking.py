"""Reading a chart back, as shapes or as pixels."""

import io
from xml.etree import ElementTree

import numpy as np
from PIL import Image, ImageColor


def shapes(svg, tag, paint=None):
    found = ElementTree.fromstring(svg).findall(f"{{*}}{tag}")
    return [shape for shape in found if paint in (None, shape.get("class"))]


def texts(svg):
    return ["".join(text.itertext()) for text in shapes(svg, "text")]


def pixels(png):
    return np.asarray(Image.open(io.BytesIO(png)).convert("RGBA"))


def where(png, colour):
    """The rows and columns of the pixels of one colour."""
    return np.nonzero((pixels(png)[..., :3] == ImageColor.getrgb(colour.value)).all(axis=2))


def is_an_opaque_card_with_clear_edges(png):
    picture = pixels(png)
    edges = np.concatenate([picture[:, :4], picture[:, -4:]])
    return (picture[..., 3] == 255).all() and (edges == picture[0, 0]).all()


def smallest_text_on_a_phone(svg):
    """In pixels, once the picture is fitted into an embed of 270 by 280."""
    picture = ElementTree.fromstring(svg)
    scale = min(270 / int(picture.get("width")), 280 / int(picture.get("height")))
    return scale * min(int(text.get("font-size")) for text in shapes(svg, "text"))
