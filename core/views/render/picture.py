"""Any figure as a slide-sized SVG or PNG, with its title, legend and scale."""

import re
import textwrap
from collections.abc import Iterator, Sequence
from html import escape

from ...data.layers import ContextLayer
from ...data.place_names import TOWNS_CREDIT
from ..colours import SOFT_INK
from ..figure import Chart, Figure, Map
from .bearings import with_bearings
from .charts import chart_svg
from .legend import RAMP_WIDTH, gradient, swatch
from .shapes import map_shapes, text
from .viewport import Viewport

WIDTH, HEIGHT = 1280, 720
PNG_SCALE = 1.5  # 1920 × 1080
TOP, SIDE, BOTTOM, LEGEND_WIDTH = 76, 32, 40, 270
FOOTNOTE_LETTERS = 200
FONT = "Liberation Sans, Arial, Helvetica, sans-serif"


def to_svg(figure: Figure, context: Sequence[ContextLayer] = (), footnote: str = "") -> str:
    if isinstance(figure, Map):
        body = _map(figure, context)
        footnote = f"{footnote} {TOWNS_CREDIT if figure.located else ''}".strip()
    else:
        body = _chart(figure)
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{WIDTH}" height="{HEIGHT}" '
        f'viewBox="0 0 {WIDTH} {HEIGHT}" font-family="{FONT}" role="img"><desc>{escape(figure.alt)}</desc>'
        f'<rect width="100%" height="100%" fill="white"/>{body}'
        f"{text(SIDE, 48, figure.title, min(28, 2200 / max(len(figure.title), 1)), bold=True)}"
        f"{_footnote(footnote)}</svg>"
    )
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", " ", svg)  # XML has no way to write these


def to_png(figure: Figure, context: Sequence[ContextLayer] = (), footnote: str = "") -> bytes:
    import vl_convert

    return vl_convert.svg_to_png(to_svg(figure, context, footnote), scale=PNG_SCALE)


def _footnote(words: str) -> str:
    """In two lines at most, and smaller if need be: the note on privacy comes late in it."""
    letters = max(FOOTNOTE_LETTERS, len(words) // 2 + 20)
    lines, size = textwrap.wrap(words, letters), 13 * FOOTNOTE_LETTERS / letters
    top = HEIGHT - 7 - 8 * len(lines)
    return "".join(text(SIDE, top + 15 * row, line, size, SOFT_INK) for row, line in enumerate(lines))


def _chart(figure: Chart) -> str:
    width, height = WIDTH - 2 * SIDE, HEIGHT - TOP - BOTTOM
    svg = chart_svg(figure, width, height, text_size=17)
    # The chart keeps its viewBox, so it scales to this frame.
    return re.sub(
        r' width="[^"]*" height="[^"]*"',
        f' x="{SIDE}" y="{TOP}" width="{width}" height="{height}"',
        svg,
        count=1,
    )


def _map(figure: Map, context: Sequence[ContextLayer]) -> str:
    viewport = Viewport.fitting(figure.bounds, WIDTH - 2 * SIDE - LEGEND_WIDTH, HEIGHT - TOP - BOTTOM)
    figure = with_bearings(figure, viewport, context)
    return (
        f'<svg x="{SIDE}" y="{TOP}" width="{viewport.width}" height="{viewport.height}">'
        f'<rect width="100%" height="100%" fill="#f7f8fa"/>{map_shapes(figure, viewport)}</svg>'
        f'<g transform="translate({WIDTH - LEGEND_WIDTH - 10} {TOP})">{"".join(_legend(figure))}</g>'
    )


def _legend(figure: Map) -> Iterator[str]:
    crowded = len(figure.legend) > 14
    y, step, size = 0, (19 if crowded else 22), (13 if crowded else 16)
    if scale := figure.ramp:
        for line in textwrap.wrap(scale.label, 30):
            yield text(0, y + 14, line, 16)
            y += 22
        yield f'<g transform="translate(0 {y}) scale(2 1)">{gradient(scale)}</g>'
        yield text(0, y + 34, scale.low, 14) + text(2 * RAMP_WIDTH, y + 34, scale.high, 14, anchor="end")
        y += 54
    for key in figure.legend:
        yield f'<g transform="translate(0 {y})">{swatch(key)}</g>'
        for line in textwrap.wrap(
            key.label, 36 if crowded else 29, max_lines=1 if crowded else 3, placeholder="…"
        ):
            yield text(26, y + 14, line, size)
            y += step
        y += 0 if crowded else 6
