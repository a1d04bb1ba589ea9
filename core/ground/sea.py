"""The sea from OpenStreetMap's coastline, and whether an extract's water is complete."""

from typing import Any

import numpy as np
import shapely

from ..data.geo import Floats, Ints
from .shapes import Bounds, Shapes, lines_of, polygons_of
from .water import water_in

BESIDE = 2e-8
"""Degrees from the coastline at which its sides are probed: less than OpenStreetMap's own step."""
MOST_CONTRADICTED, MOST_DROWNED = 0.1, 0.2
PROBES_ACROSS = 120
ASHORE, OFFSHORE = 0.001, 0.005
"""Degrees: how near a street is surely land, and how far the shipped shoreline may be out."""
REACH = 0.02
"""Degrees from an extract's coastline within which it is believed, whatever the shipped shoreline says."""


def sea_in(coast: Shapes, bounds: Bounds, streets: Floats) -> tuple[Shapes, Bounds] | None:
    """The polygons to the right of the coastline, and the part of the box in which that is known.

    `streets` is a sample of their lon and lat. None where the coastline makes no sense.
    """
    coast = lines_of(shapely.line_merge(shapely.multilinestrings(coast), directed=True))
    loose = coast[~shapely.is_closed(coast)]
    ends = shapely.get_coordinates([shapely.get_point(loose, 0), shapely.get_point(loose, -1)])
    frame = shapely.box(*(bounds := _without(ends, bounds, streets)))
    if not len(coast := coast[shapely.intersects(frame, coast)]):
        return np.empty(0, object), bounds
    faces = shapely.get_parts(shapely.polygonize([shapely.union_all([*coast, frame.exterior])]))
    faces = faces[shapely.contains(frame, shapely.point_on_surface(faces))]
    right, left = (_count_in(faces, side) for side in _sides(coast))
    sea = faces[right > left]
    contradicted = np.minimum(right, left).sum() > MOST_CONTRADICTED * (right + left).sum()
    if contradicted or _count_in(sea, streets).sum() > MOST_DROWNED * len(streets):
        return None
    return polygons_of(shapely.difference(sea, _land_abroad(coast, bounds))), bounds


def _land_abroad(coast: Shapes, bounds: Bounds) -> shapely.Geometry:
    """Land far from any of the coastline. Denmark's extract has no Swedish shore, and would drown Malmö."""
    cells = np.unique(np.rint(shapely.get_coordinates(shapely.segmentize(coast, REACH)) / REACH), axis=0)
    near = shapely.box(*(cells.T - 1.5) * REACH, *(cells.T + 1.5) * REACH)
    return shapely.box(*bounds) - shapely.union_all([*near, *water_in(bounds, ASHORE / 5)])


def _without(ends: Floats, bounds: Bounds, streets: Floats) -> Bounds:
    """The box drawn in until no coastline ends inside it, each time on the side that loses fewest streets.

    Any guess at how a coastline goes on could flood a district.
    """
    while len(inside := ends[_within(ends, bounds)]):
        west, south, east, north = bounds
        choices = [
            choice
            for lon, lat in inside.tolist()
            for choice in (
                (lon, south, east, north),
                (west, lat, east, north),
                (west, south, lon, north),
                (west, south, east, lat),
            )
        ]
        bounds = max(choices, key=lambda box: (_within(streets, box).sum(), shapely.box(*box).area))
    return bounds


def _within(positions: Floats, bounds: Bounds) -> Any:
    return ((positions > bounds[:2]) & (positions < bounds[2:])).all(axis=1)


def _sides(coast: Shapes) -> tuple[Floats, Floats]:
    """A position just right of the middle of each segment, and one just left."""
    vertices, line = shapely.get_coordinates(coast, return_index=True)
    steps = np.diff(vertices, axis=0)
    real = (np.diff(line) == 0) & steps.any(axis=1)
    steps, middles = steps[real], (vertices[:-1] + steps / 2)[real]
    right = steps[:, ::-1] * (1, -1) * BESIDE / np.hypot(*steps.T)[:, None]
    return middles + right, middles - right


def _count_in(polygons: Shapes, positions: Floats) -> Ints:
    holder, _ = shapely.STRtree(shapely.points(positions)).query(polygons, "contains")
    return np.bincount(holder, minlength=len(polygons))


def has_all_water(water: Shapes, streets: Shapes, bounds: Bounds) -> bool:
    """Whether `water` holds what the shipped shoreline has in the box, but for land made since.

    It does not if the extract was filtered to streets, or its edge cut a great lake, which GDAL then drops.
    """
    step = max(bounds[2] - bounds[0], bounds[3] - bounds[1]) / PROBES_ACROSS
    shipped = water_in(bounds, step / 10)
    grid = np.meshgrid(*(np.arange(bounds[axis] + step / 2, bounds[axis + 2], step) for axis in (0, 1)))
    probes = shapely.STRtree(shapely.points(*(each.ravel() for each in grid)))
    found = probes.query(water, "intersects")[1]
    built_on = np.setdiff1d(probes.query(streets, "dwithin", ASHORE)[1], found)
    for expected, least in ((shipped, 0.5), (shapely.buffer(shipped, -OFFSHORE, quad_segs=2), 0.9)):
        wet = np.setdiff1d(probes.query(expected, "intersects")[1], built_on)
        if np.isin(wet, found).sum() < least * len(wet):
            return False
    return True
