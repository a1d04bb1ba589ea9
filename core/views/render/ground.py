"""The ground under a map, in quiet light and dark styles: water, parks, streets and the user's layers."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

import geopandas as gpd
import numpy as np
import shapely

from ...compute.weak import once_for_each
from ...data.layers import ContextLayer
from ...ground.streets import AREAS, LINES, Streets
from ...ground.water import rivers_in, water_in
from .. import marks
from ..colours import FAINT, GREY, WATER
from ..figure import NOBODY, Bounds, Key, Layer, Scale
from .ground_names import names_in

# The colours on a light and a dark page, the least width in pixels, and that in metres.
STYLES: dict[str, tuple[Scale, float, float]] = {
    "park": (Scale(("#e0ead7",), dark=("#21332d",)), 0, 0),
    "stream": (WATER, 0.3, 5),
    "river": (WATER, 1, 20),
    "great river": (WATER, 1.6, 160),
    "water": (WATER, 0, 0),
    "lane": (Scale(("#dfddd6",), dark=("#303944",)), 0.35, 7),
    "street": (Scale(("#d6d3ca",), dark=("#39434f",)), 0.6, 12),
    "rail": (Scale(("#b9bcc2",), dark=("#47505c",)), 0.6, 4),
    "main road": (Scale(("#cbc7bc",), dark=("#46515f",)), 0.9, 18),
    "motorway": (Scale(("#c4b99f",), dark=("#59626f",)), 1.2, 24),
    "traced": (Scale(("#c3bfb4",), dark=("#485362",)), 0.8, 18),
}
FIRST_ZOOMS = {"lane": 8.8, "stream": 9.5, "street": 7.5, "park": 7.0}
"""From further away they would only be a smudge."""
BORDER_STYLE = (GREY, 0.8, 0.35)  # colour, width and opacity
LINE_STYLES = (("#6b7686", 1.8, 0.6), ("#b59c78", 2.6, 0.5), (FAINT, 1.2, 0.7))
STREET_STYLE = (GREY, 0.5, 0.4)
MANY_LINES, MOST_VERTICES = 2_000, 1_500_000
CITY_DEGREES, CITY_STEPS, COUNTRY_STEPS, WORLD_TOLERANCE = 4, 16_000, 4_000, 0.1
EUROPE = shapely.box(-11, 36, 30, 62)


@dataclass(frozen=True, eq=False)
class Ground:
    """All of a project's own that lies under its maps. The shoreline and names come with each region."""

    streets: Streets | None = None
    layers: tuple[ContextLayer, ...] = ()
    traced: Layer | None = None
    _names: dict[Bounds, Layer] = field(default_factory=dict, repr=False)

    def water(self, region: Bounds) -> Layer:
        return _water(region, self.streets.covers if self.streets else None)

    def ways(self, region: Bounds) -> tuple[Layer, ...]:
        if self.streets:
            return _street_layers(self.streets)
        return tuple(filter(None, [_rivers(region), self.traced]))

    def names(self, region: Bounds) -> Layer:
        if region not in self._names:
            self._names[region] = names_in(region, self.streets, self.layers)
        return self._names[region]

    def context(self) -> list[tuple[Layer, Key]]:
        lines = [layer for layer in self.layers if layer.shape == "lines"]
        return [
            _context(layer)[lines.index(layer) % len(_context(layer)) if layer in lines else 0]
            for layer in self.layers
            if layer.drawn
        ]


def region_of(bounds: Bounds) -> Bounds:
    """Where the ground is drawn in detail. It is round, so maps of one city share it, and places nobody."""
    west, south, east, north = bounds
    step = float(2 ** np.ceil(np.log2(np.clip(max(east - west, north - south), 0.5, 64))))
    lon, lat = (round(middle / step) * step / 2 for middle in (west + east, south + north))
    return marks.padded((lon - step, lat - step, lon + step, lat + step), 0.5)


@lru_cache(maxsize=8)
def _water(region: Bounds, covered: Bounds | None) -> Layer:
    west, _, east, _ = region
    middle, box = (west + east) / 2, shapely.box(*region)
    world = water_in(
        (middle - 179.9, -marks.LAST_LATITUDE, middle + 179.9, marks.LAST_LATITUDE), WORLD_TOLERANCE
    )
    near = water_in(region, (east - west) / (CITY_STEPS if east - west <= CITY_DEGREES else COUNTRY_STEPS))
    shapes = np.append(_without(world, box), near)
    return _styled("water", _without(shapes, shapely.box(*covered)) if covered else shapes, "shoreline")


@lru_cache(maxsize=8)
def _rivers(region: Bounds) -> Layer | None:
    """Outside Europe their lines can be over a kilometre out, which puts a city on the wrong bank."""
    width = region[2] - region[0]
    trusted = width > CITY_DEGREES or EUROPE.contains(shapely.box(*region).centroid)
    return _styled("great river", rivers_in(region)) if trusted and width <= 8 * CITY_DEGREES else None


def _without(shapes: Any, box: shapely.Polygon) -> Any:
    shapes, cut = shapes.copy(), shapely.intersects(box, shapes)
    shapes[cut] = shapely.difference(shapes[cut], box)
    return shapes


def _styled(kind: str, shapes: Any, name: str = "") -> Layer:
    scale, size, metres = STYLES[kind]
    mark = marks.areas if kind in AREAS else marks.lines
    layer = mark(f"ground-{name or kind}", shapes, people=NOBODY, colour=scale, size=size, metres=metres)
    return replace(layer, rows=layer.rows.assign(zoom=FIRST_ZOOMS.get(kind, 0.0)))


@once_for_each
def _street_layers(streets: Streets) -> tuple[Layer, ...]:
    shapes, kinds = streets.features.geometry.to_numpy(), streets.features["kind"]
    return tuple(
        _styled(kind, shapes[of_kind]) for kind in (*AREAS, *LINES) if (of_kind := kinds == kind).any()
    )


def traced_layer(lines: gpd.GeoDataFrame) -> Layer:
    return _styled("traced", lines.geometry.to_numpy())


@once_for_each
def _context(layer: ContextLayer) -> Sequence[tuple[Layer, Key]]:
    """Every feature of the layer, in each of the styles that it may have."""
    name, shapes = f"context-{layer.name}", layer.features.geometry.to_numpy()
    if layer.shape == "points":
        lon, lat = shapely.get_coordinates(shapes).T
        drawn = marks.rings(name, lat, lon, people=NOBODY, size=2.5 if len(lon) < MANY_LINES else 1)
        return [(drawn, Key(layer.name, GREY, "rings", layers=(name,)))]
    tolerance = 1e-5
    while shapely.get_num_coordinates(shapes).sum() > MOST_VERTICES and tolerance < 0.01:
        shapes, tolerance = shapely.simplify(shapes, tolerance, preserve_topology=False), tolerance * 3
    if layer.shape == "areas":
        parts = shapely.get_parts(shapes)
        shapes = np.where(shapely.get_dimensions(parts) == 2, shapely.boundary(parts), parts)
    many = len(shapes) > MANY_LINES
    return [
        (
            marks.lines(name, shapes, people=NOBODY, colour=colour, size=width, opacity=opacity),
            Key(layer.name, colour if opacity >= 0.5 else FAINT, "lines", layers=(name,)),
        )
        for colour, width, opacity in (
            [STREET_STYLE] if many else [BORDER_STYLE] if layer.shape == "areas" else LINE_STYLES
        )
    ]
