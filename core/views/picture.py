"""Any figure as a slide-sized SVG or PNG, with its title, legend and scale."""

import json
import re
import textwrap
from collections.abc import Iterator, Sequence
from html import escape
from typing import Any

import shapely

from ..layers import ContextLayer
from .bearings import TOWNS_CREDIT, with_bearings
from .deck import ring_width
from .figure import Chart, Figure, Layer, Map
from .legend import RAMP_WIDTH, gradient, swatch
from .viewport import Viewport, outlines

WIDTH, HEIGHT = 1280, 720
PNG_SCALE = 1.5  # 1920 × 1080
TOP, SIDE, BOTTOM, LEGEND_WIDTH = 76, 32, 40, 270
INK, SOFT_INK = "#1c2430", "#5b6675"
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
        f"{_text(SIDE, 48, figure.title, min(28, 2200 / max(len(figure.title), 1)), bold=True)}"
        f"{_text(SIDE, HEIGHT - 15, footnote, 13, SOFT_INK)}</svg>"
    )
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f]", " ", svg)  # XML has no way to write these


def to_png(figure: Figure, context: Sequence[ContextLayer] = (), footnote: str = "") -> bytes:
    import vl_convert

    return vl_convert.svg_to_png(to_svg(figure, context, footnote), scale=PNG_SCALE)


def sized_spec(figure: Chart, text_size: int, width: Any = None, height: int | None = None) -> dict[str, Any]:
    """The chart's specification in the house style. Only a single view can be given a size."""
    spec = json.loads(figure.spec)
    text = {"labelFontSize": text_size, "titleFontSize": text_size, "titleFontWeight": "normal"}
    house = {"axis": text, "legend": {**text, "labelLimit": 22 * text_size}, "header": text}
    house |= {"text": {"fontSize": text_size}, "view": {"stroke": None}}
    own = spec.get("config", {})
    spec["config"] = own | {part: style | own.get(part, {}) for part, style in house.items()}
    if width and is_single_view(spec):
        spec |= {"width": width, "autosize": {"type": "fit", "contains": "padding"}}
        spec |= {"height": height} if height else {}
    return spec


def is_single_view(spec: dict[str, Any]) -> bool:
    """False for small multiples, and for a chart that fixes its own width to keep its shape."""
    panels = {"facet", "repeat", "concat", "hconcat", "vconcat", "width"}
    return not (spec.keys() & panels or spec.get("encoding", {}).keys() & {"facet", "row", "column"})


def chart_svg(figure: Chart, width: int, height: int, text_size: int) -> str:
    import vl_convert

    spec = sized_spec(figure, text_size, width, height)
    spec["config"]["axis"] |= {"gridColor": "#e6e9ee", "labelColor": SOFT_INK, "titleColor": SOFT_INK}
    spec["datasets"] = {
        name: json.loads(table.to_json(orient="records", date_format="iso"))
        for name, table in figure.tables.items()
    }
    return vl_convert.vegalite_to_svg(spec, allowed_base_urls=[])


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
    shapes = "".join(shape for layer in figure.layers for shape in _shapes(layer, viewport))
    return (
        f'<svg x="{SIDE}" y="{TOP}" width="{viewport.width}" height="{viewport.height}">'
        f'<rect width="100%" height="100%" fill="#f7f8fa"/>{shapes}</svg>'
        f'<g transform="translate({WIDTH - LEGEND_WIDTH - 10} {TOP})">{"".join(_legend(figure))}</g>'
    )


def _shapes(layer: Layer, viewport: Viewport) -> Iterator[str]:
    rows = list(layer.rows[["colour", "opacity", "size", "text"]].itertuples(index=False, name=None))
    if layer.mark in ("lines", "areas"):
        for runs, row in zip(*outlines(layer), strict=True):
            colour, opacity, size, _ = rows[row]
            path = "".join(
                "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in viewport.to_pixels(run)) for run in runs
            )
            filled = f'fill="{escape(colour)}" fill-opacity="{opacity:.2f}" fill-rule="evenodd"'
            paint = filled if layer.mark == "areas" else f'fill="none" opacity="{opacity:.2f}"'
            yield f'<path d="{path}" {paint} stroke="{escape(colour)}" stroke-width="{size:.1f}" stroke-linejoin="round"/>'
        return
    pixels = viewport.to_pixels(shapely.get_coordinates(layer.rows.geometry.to_numpy()))
    for (x, y), (colour, opacity, size, text) in zip(pixels, rows, strict=True):
        if layer.mark == "labels":
            yield _text(x, y + size / 3, text, size, colour, bold=True, anchor="middle")
            continue
        hollow = (
            f'fill="none" stroke-width="{ring_width(size):.1f}" stroke' if layer.mark == "rings" else "fill"
        )
        yield f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{size:.1f}" {hollow}="{escape(colour)}" opacity="{opacity:.2f}"/>'


def _legend(figure: Map) -> Iterator[str]:
    crowded = len(figure.legend) > 14
    y, step, size = 0, (19 if crowded else 22), (13 if crowded else 16)
    if scale := figure.ramp:
        for line in textwrap.wrap(scale.label, 30):
            yield _text(0, y + 14, line, 16)
            y += 22
        yield f'<g transform="translate(0 {y}) scale(2 1)">{gradient(scale)}</g>'
        yield _text(0, y + 34, scale.low, 14) + _text(2 * RAMP_WIDTH, y + 34, scale.high, 14, anchor="end")
        y += 54
    for key in figure.legend:
        yield f'<g transform="translate(0 {y})">{swatch(key)}</g>'
        for line in textwrap.wrap(
            key.label, 36 if crowded else 29, max_lines=1 if crowded else 3, placeholder="…"
        ):
            yield _text(26, y + 14, line, size)
            y += step
        y += 0 if crowded else 6


def _text(
    x: float,
    y: float,
    text: str,
    size: float,
    colour: str = INK,
    *,
    bold: bool = False,
    anchor: str = "start",
) -> str:
    style = f'font-size="{size:.0f}" font-weight="{700 if bold else 400}" fill="{escape(colour)}"'
    return f'<text x="{x:.1f}" y="{y:.1f}" {style} text-anchor="{anchor}">{escape(text)}</text>'
