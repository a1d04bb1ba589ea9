"""Any figure as a slide-sized SVG or PNG, with its title, legend and scale."""

import re
import textwrap
from collections.abc import Iterator
from html import escape

from ..colours import SOFT_INK
from ..figure import Chart, Figure, Map
from .charts import chart_svg
from .ground import Ground
from .legend import RAMP_WIDTH, gradient, swatch
from .shapes import map_svg, text
from .sheet import Sheet, laid_out

WIDTH, HEIGHT = 1280, 720
PNG_SCALE = 1.5  # 1920 × 1080
TOP, SIDE, BOTTOM, LEGEND_WIDTH = 76, 32, 40, 270
FOOTNOTE_LETTERS, LIGHT_SVG = 200, 400_000
FONT = "Liberation Sans, Arial, Helvetica, sans-serif"


def to_svg(figure: Figure, ground: Ground | None = None, footnote: str = "") -> str:
    if isinstance(figure, Map):
        sheet = laid_out(figure, ground or Ground())
        body, footnote = _map(sheet), f"{footnote} {' · '.join(sheet.credits)}".strip()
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


def to_png(figure: Figure, ground: Ground | None = None, footnote: str = "") -> bytes:
    import vl_convert

    return vl_convert.svg_to_png(to_svg(figure, ground, footnote), scale=PNG_SCALE)


def preview(figure: Figure, ground: Ground, footnote: str) -> str | bytes:
    """For a page: SVG, or PNG where a city's streets would make that slow to show."""
    if len(svg := to_svg(figure, ground, footnote)) < LIGHT_SVG:
        return svg
    import vl_convert

    return vl_convert.svg_to_png(svg)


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


def _map(sheet: Sheet) -> str:
    beside = LEGEND_WIDTH * bool(sheet.legend or sheet.figure.ramp)
    drawn = map_svg(sheet, WIDTH - 2 * SIDE - beside, HEIGHT - TOP - BOTTOM)
    return (
        f'<g transform="translate({SIDE} {TOP})">{drawn}</g>'
        f'<g transform="translate({WIDTH - LEGEND_WIDTH - 10} {TOP})">{"".join(_legend(sheet))}</g>'
    )


def _legend(sheet: Sheet) -> Iterator[str]:
    crowded = len(sheet.legend) > 14
    y, step, size = 0, (19 if crowded else 22), (13 if crowded else 16)
    if scale := sheet.figure.ramp:
        for line in textwrap.wrap(scale.label, 30):
            yield text(0, y + 14, line, 16)
            y += 22
        yield f'<g transform="translate(0 {y}) scale(2 1)">{gradient(scale)}</g>'
        yield text(0, y + 34, scale.low, 14) + text(2 * RAMP_WIDTH, y + 34, scale.high, 14, anchor="end")
        y += 54
    for key in (key for key in sheet.legend if set(key.layers).isdisjoint(sheet.figure.seen.hidden)):
        yield f'<g transform="translate(0 {y})">{swatch(key)}</g>'
        for line in textwrap.wrap(
            key.label, 36 if crowded else 29, max_lines=1 if crowded else 3, placeholder="…"
        ):
            yield text(26, y + 14, line, size)
            y += step
        y += 0 if crowded else 6
