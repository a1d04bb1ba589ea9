"""What places a map with no street tiles: context layers, town names, a grid and a scale bar."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache

import numpy as np
import shapely

from ...data.layers import ContextLayer
from ...data.place_names import TOWN_THOUSANDS, gazetteer
from .. import marks
from ..colours import FAINT, GREY
from ..figure import NOBODY, Key, Layer, Map
from .viewport import Viewport

MOST_TOWNS = 9
TOWN_SPACING = (130, 45)  # pixels across and down
BORDER_STYLE = (GREY, 0.8, 0.25)  # colour, width and opacity
LINE_STYLES = (("#6b7686", 2.0, 0.6), ("#b59c78", 3.0, 0.5), (FAINT, 1.2, 0.6))


def with_bearings(
    figure: Map, viewport: Viewport, context: Sequence[ContextLayer] = (), *, street_map: bool = False
) -> Map:
    """The map as it is drawn. A street map has names of its own, and needs no grid."""
    below, legend = [], list(figure.legend)
    if not street_map:
        below.append(_grid(viewport))
    if figure.located:
        for layer, key in _context(context):
            below.append(layer)
            legend.append(key)
        if not street_map:
            below.append(_towns(viewport))
    solid = [layer for layer in figure.layers if layer.mark == "areas"]
    others = [layer for layer in figure.layers if layer.mark != "areas"]
    return replace(figure, layers=(*solid, *below, *others, *_scale_bar(viewport)), legend=tuple(legend))


def _context(context: Sequence[ContextLayer]) -> list[tuple[Layer, Key]]:
    drawn, line_layers = [], 0
    for number, each in enumerate(context):
        if not each.drawn:
            continue
        name, parts = f"context-{number}", shapely.get_parts(each.sketch)
        dimension = shapely.get_dimensions(parts)
        if each.shape == "points":
            lon, lat = shapely.get_coordinates(parts)[: marks.MOST_MARKS].T
            drawn.append(
                (marks.rings(name, lat, lon, people=NOBODY, size=2.5), Key(each.name, GREY, "rings"))
            )
            continue
        if each.shape == "areas":
            shapes, style = shapely.boundary(parts[dimension == 2]), BORDER_STYLE
        else:
            shapes, style = parts[dimension == 1], LINE_STYLES[line_layers % len(LINE_STYLES)]
            line_layers += 1
        shapes = shapes[np.argsort(-shapely.length(shapes))[: marks.MOST_MARKS]]
        colour, width, opacity = style
        layer = marks.lines(name, shapes, people=NOBODY, colour=colour, size=width, opacity=opacity)
        drawn.append((layer, Key(each.name, FAINT if each.shape == "areas" else colour, "lines")))
    return drawn


def _round_distance(viewport: Viewport, lat: float) -> tuple[float, float]:
    """A distance of 1, 2 or 5 times a power of ten that spans at most 150 pixels: km and pixels."""
    most_km = 150 * viewport.km_per_pixel(lat)
    power = 10 ** np.floor(np.log10(most_km))
    km = max(step * power for step in (1, 2, 5) if step * power <= most_km * 1.001)
    return km, km / viewport.km_per_pixel(lat)


def _scale_origin(viewport: Viewport) -> tuple[np.ndarray, float, float]:
    corner = np.array([[24.0, viewport.height - 22]])
    return corner, *_round_distance(viewport, viewport.to_lon_lat(corner)[0, 1])


@lru_cache(maxsize=64)
def _scale_bar(viewport: Viewport) -> tuple[Layer, Layer]:
    """Drawn on the ground, so that it stays true under any zoom."""
    corner, km, length = _scale_origin(viewport)
    bar = viewport.to_lon_lat(corner + np.array([[0, -6], [0, 0], [length, 0], [length, -6]]))
    lon, lat = viewport.to_lon_lat(corner + np.array([length / 2, -12]))[0]
    text = f"{km:,.0f} km" if km >= 1 else f"{km * 1000:.0f} m"
    return (
        marks.lines("scale-bar", [shapely.LineString(bar)], people=NOBODY, size=2),
        marks.labels("scale-label", lat, lon, people=NOBODY, text=text),
    )


@lru_cache(maxsize=64)
def _grid(viewport: Viewport) -> Layer:
    """Squares as wide as the scale bar, which give the scale wherever the bar is out of view."""
    corner, _, length = _scale_origin(viewport)
    steps = np.arange(-12, 25) * length
    west, east = np.clip(corner[0, 0] + steps[[0, -1]], *_half_world(viewport))
    across = [[(x, corner[0, 1] - steps[0]), (x, corner[0, 1] - steps[-1])] for x in corner[0, 0] + steps]
    down = [[(west, y), (east, y)] for y in corner[0, 1] - steps]
    ends = np.array([line for line in across if west <= line[0][0] <= east] + down)
    shapes = shapely.linestrings(viewport.to_lon_lat(ends.reshape(-1, 2)).reshape(-1, 2, 2))
    return marks.lines("grid", shapes, people=NOBODY, size=1, opacity=0.13)


def _half_world(viewport: Viewport) -> tuple[float, float]:
    reach = 179 * viewport.pixels_per_degree
    return viewport.width / 2 - reach, viewport.width / 2 + reach


@lru_cache(maxsize=64)
def _towns(viewport: Viewport) -> Layer:
    towns = gazetteer(TOWN_THOUSANDS)
    at = viewport.to_pixels(towns[["lon", "lat"]].to_numpy())
    room = np.all((at > [40, 15]) & (at < [viewport.width - 40, viewport.height - 50]), axis=1)
    chosen: list[int] = []
    while room.any() and len(chosen) < MOST_TOWNS:
        chosen.append(int(room.argmax()))
        room &= np.any(np.abs(at - at[chosen[-1]]) > TOWN_SPACING, axis=1)
    named = towns.iloc[chosen]
    return marks.labels("towns", named["lat"], named["lon"], people=NOBODY, text=named["name"])
