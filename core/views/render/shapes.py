"""A map's marks as SVG elements."""

from collections.abc import Iterator
from html import escape

import shapely

from ..colours import INK
from ..figure import Layer, Map
from .deck import ring_width
from .viewport import Viewport, outlines


def map_shapes(figure: Map, viewport: Viewport) -> str:
    return "".join(shape for layer in figure.layers for shape in _layer_shapes(layer, viewport))


def _layer_shapes(layer: Layer, viewport: Viewport) -> Iterator[str]:
    rows = list(layer.rows[["colour", "opacity", "size", "text"]].itertuples(index=False, name=None))
    if layer.mark in ("lines", "areas"):
        for runs, row in zip(*outlines(layer), strict=True):
            colour, opacity, size, tip = rows[row]
            path = "".join(
                "M" + " ".join(f"{x:.1f},{y:.1f}" for x, y in viewport.to_pixels(run)) for run in runs
            )
            filled = f'fill="{escape(colour)}" fill-opacity="{opacity:.2f}" fill-rule="evenodd"'
            paint = filled if layer.mark == "areas" else f'fill="none" opacity="{opacity:.2f}"'
            stroke = f'stroke="{escape(colour)}" stroke-width="{size:.1f}" stroke-linejoin="round"'
            yield _element("path", f'd="{path}" {paint} {stroke}', tip)
        return
    pixels = viewport.to_pixels(shapely.get_coordinates(layer.rows.geometry.to_numpy()))
    for (x, y), (colour, opacity, size, tip) in zip(pixels, rows, strict=True):
        if layer.mark == "labels":
            yield text(x, y, tip, size, colour, bold=True, anchor="middle", drop=0.35)
            continue
        paint = (
            f'fill="none" stroke-width="{ring_width(size):.1f}" stroke' if layer.mark == "rings" else "fill"
        )
        place = f'cx="{x:.1f}" cy="{y:.1f}" r="{size:.1f}"'
        yield _element("circle", f'{place} {paint}="{escape(colour)}" opacity="{opacity:.2f}"', tip)


def _element(tag: str, attributes: str, tip: str) -> str:
    return f"<{tag} {attributes}><title>{escape(tip)}</title></{tag}>" if tip else f"<{tag} {attributes}/>"


def text(
    x: float,
    y: float,
    words: str,
    size: float,
    colour: str = INK,
    *,
    bold: bool = False,
    anchor: str = "start",
    drop: float = 0,
) -> str:
    style = f'font-size="{size:.0f}" font-weight="{700 if bold else 400}" fill="{escape(colour)}"'
    return (
        f'<text x="{x:.1f}" y="{y:.1f}" dy="{drop}em" {style} text-anchor="{anchor}">{escape(words)}</text>'
    )
