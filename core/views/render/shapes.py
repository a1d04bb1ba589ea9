"""A map's marks as SVG elements."""

from collections.abc import Iterator
from html import escape
from itertools import groupby
from typing import Any

import numpy as np
import shapely

from ...compute.weak import once_for_each
from ...data.geo import Floats
from ..colours import INK, LAND, painted
from ..figure import NONE, Layer
from .lettering import LINE_HEIGHT
from .runs import runs_of
from .sheet import Sheet
from .viewport import Viewport

STEPS_A_PIXEL, RIM = 4, 24
SCALE_PIXELS = 120
ROUNDED = 'stroke-linejoin="round" stroke-linecap="round"'
HALO = 'stroke="#fff" stroke-opacity=".85" stroke-width="3.4" stroke-linejoin="round" paint-order="stroke"'


def map_svg(sheet: Sheet, width: int, height: int) -> str:
    viewport = Viewport.fitting(sheet.figure.seen.view or sheet.fit, width, height)
    drawn = [
        f'<rect width="{width}" height="{height}" fill="{LAND.colours[0]}"/>',
        *(
            shape
            for layer in (*sheet.under, *sheet.over)
            if layer.name not in sheet.figure.seen.hidden
            for shape in (_paths if layer.mark in ("lines", "areas") else _dots)(layer, viewport)
        ),
        *(_words(sheet.names, sheet.name_zooms, viewport, ground=True) if sheet.names else ()),
        *(word for layer in sheet.words for word in _words(layer, layer.rows["zoom"], viewport)),
        _scale_bar(viewport),
    ]
    return f'<svg width="{width}" height="{height}" viewBox="0 0 {width} {height}">{"".join(drawn)}</svg>'


@once_for_each
def _boxes(layer: Layer) -> Floats:
    return shapely.bounds(layer.rows.geometry.to_numpy())


def _styles(layer: Layer, viewport: Viewport) -> tuple[Any, list[tuple[str, float, float]]]:
    """The shapes that a still map shows, and each one's colour, opacity and size."""
    rows, corners = layer.rows, viewport.to_pixels(_boxes(layer).reshape(-1, 2)).reshape(-1, 4)
    left, bottom, right, top = corners.T
    near = (right > -RIM) & (left < viewport.width + RIM) & (bottom > -RIM) & (top < viewport.height + RIM)
    shown = (rows["frame"] == NONE) & (rows["opacity"] > 0) & (rows.get("zoom", 0) <= viewport.zoom)
    rows = rows[near & shown]
    size = np.maximum(rows["size"], layer.metres / 1000 / viewport.km_per_pixel)
    colours = map(escape, painted(rows["value"], layer.scale))
    return rows.geometry.to_numpy(), list(zip(colours, rows["opacity"], size, strict=True))


def _paths(layer: Layer, viewport: Viewport) -> Iterator[str]:
    """Cut to the view and in whole steps, with one element for all lines of a style, to keep files small."""
    shapes, styles = _styles(layer, viewport)
    pixels = shapely.transform(shapes, viewport.to_pixels)
    pixels = shapely.clip_by_rect(pixels, -RIM, -RIM, viewport.width + RIM, viewport.height + RIM)
    runs = runs_of(shapely.simplify(pixels, 0.2, preserve_topology=False), layer.mark)
    whole, ends = np.rint(runs.vertices * STEPS_A_PIXEL).astype(int), runs.lengths.cumsum()
    steps = np.diff(whole, axis=0, prepend=0)
    steps[ends - runs.lengths] = whole[ends - runs.lengths]
    numbers = list(map(str, steps.ravel().tolist()))
    paths = [
        f"M{numbers[start]} {numbers[start + 1]}l{' '.join(numbers[start + 2 : end])}"
        for start, end in zip((2 * (ends - runs.lengths)).tolist(), (2 * ends).tolist(), strict=True)
    ]
    parts = np.arange(len(runs.rows)).repeat(runs.rings).tolist()
    yield f'<g transform="scale({1 / STEPS_A_PIXEL})" {ROUNDED} fill-rule="evenodd">'
    for ((colour, opacity, size), _), together in groupby(
        zip(parts, paths, strict=True),
        lambda run: (styles[runs.rows[run[0]]], run[0] * (layer.mark == "areas")),
    ):
        fill = f'fill="{colour}" fill-opacity' if layer.mark == "areas" else 'fill="none" opacity'
        stroke = f' stroke="{colour}" stroke-width="{size * STEPS_A_PIXEL:.1f}"' * bool(size)
        yield f'<path d="{"".join(path for _, path in together)}" {fill}="{opacity:.2f}"{stroke}/>'
    yield "</g>"


def _dots(layer: Layer, viewport: Viewport) -> Iterator[str]:
    shapes, styles = _styles(layer, viewport)
    pixels = viewport.to_pixels(shapely.get_coordinates(shapes)).tolist()
    for (x, y), (colour, opacity, size) in zip(pixels, styles, strict=True):
        ring = f'fill="none" stroke-width="{np.clip(size / 3, 1, 3):.1f}" stroke'
        paint = f'{ring if layer.mark == "rings" else "fill"}="{colour}" opacity="{opacity:.2f}"'
        yield f'<circle cx="{x:.1f}" cy="{y:.1f}" r="{size:.1f}" {paint}/>'


def _words(layer: Layer, zooms: Floats | None, viewport: Viewport, *, ground: bool = False) -> Iterator[str]:
    """A name shows only if all of it fits. Those of the ground also clear the scale bar."""
    rows = layer.rows[np.asarray(zooms) <= viewport.zoom]
    pixels = (
        viewport.to_pixels(shapely.get_coordinates(rows.geometry.to_numpy()))
        + rows[["right", "down"]].to_numpy()
    )
    named = layer.mark == "names"
    colours = [INK] * len(rows) if named else painted(rows["value"], layer.scale)
    for (x, y), row, colour in zip(pixels, rows.itertuples(), colours, strict=True):
        side, top, foot = np.array([row.half, row.size, (3 if ground else 1) * row.size]) * (ground or named)
        if side <= x <= viewport.width - side and top <= y <= viewport.height - foot:
            lines, halo = row.text.split("\n"), HALO * (ground or named)
            for at, line in enumerate(lines):
                drop = 0.35 + LINE_HEIGHT * (at - (len(lines) - 1) / 2)
                yield text(
                    x, y, line, row.size, colour, bold=not ground, anchor="middle", drop=drop, more=halo
                )


def scale_bar_km(viewport: Viewport) -> float:
    """1, 2 or 5 times a power of ten."""
    most = SCALE_PIXELS * viewport.km_per_pixel
    return float(max(km for km in np.array([1, 2, 5]) * 10 ** np.floor(np.log10(most)) if km <= most * 1.001))


def _scale_bar(viewport: Viewport) -> str:
    km, y = scale_bar_km(viewport), viewport.height - 12
    pixels = km / viewport.km_per_pixel
    words = f"{km:,.0f} km" if km >= 1 else f"{km * 1000:.0f} m"
    bar = f'<path class="scale" d="M12 {y}h{pixels:.1f}" stroke="{INK}" stroke-width="2"/>'
    return bar + text(12, y - 6, words, 13, bold=True, more=HALO)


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
    more: str = "",
) -> str:
    style = f'font-size="{size:.0f}" font-weight="{700 if bold else 400}" fill="{escape(colour)}" {more}'
    place = f'x="{x:.1f}" y="{y:.1f}" dy="{drop:.2f}em"'
    return f'<text {place} {style} text-anchor="{anchor}">{escape(words)}</text>'
