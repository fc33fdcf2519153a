"""Numbers to pictures: each chart is SVG text, which `png.render` turns into a PNG."""
