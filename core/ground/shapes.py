"""Operations on arrays of shapes that the shoreline and the streets share."""

from typing import Any

import numpy as np
import shapely
from numpy.typing import NDArray

Bounds = tuple[float, float, float, float]
"""West, south, east and north, in degrees."""
Shapes = NDArray[np.object_]

SPECK = 2
"""An island or pond is left out if it is smaller than a square this many tolerances wide."""
STREET_TOLERANCE, STREET_STEP = 1.3e-5, 2**-17
"""In degrees: 1.5 m and 0.85 m. Multiples of a power of two end in zero bytes, which pack away."""
JOINED_AT_ONCE = 50_000
"""Joining takes over 1 kB a line, so a metropolis is joined strip by strip."""


def polygons_of(shapes: Any) -> Shapes:
    """The single polygons in these, without the lines and points that cutting leaves."""
    parts = shapely.get_parts(shapely.get_parts(shapes))
    return parts[shapely.area(parts) > 0]


def mended(polygons: Shapes) -> Shapes:
    """Valid single polygons that cover the same ground."""
    broken = ~shapely.is_valid(polygons)
    repaired = shapely.make_valid(polygons[broken], method="structure", keep_collapsed=False)
    return polygons_of(np.concatenate([polygons[~broken], repaired]))


def simplified(polygons: Shapes, tolerance: float) -> Shapes:
    """Valid polygons with fewer vertices and no specks.

    Ring by ring and then mended: keeping the topology is many times slower in a sea of islands.
    """
    rings, owner = shapely.get_rings(polygons, return_index=True)
    is_shell = np.diff(owner, prepend=-1) > 0
    rings = shapely.simplify(rings, tolerance, preserve_topology=False)
    kept = shapely.get_num_coordinates(rings) > 3
    kept[kept] = shapely.area(shapely.polygons(rings[kept])) > (SPECK * tolerance) ** 2
    kept &= kept[is_shell][owner]
    if not kept.any():
        return np.empty(0, object)
    return mended(shapely.polygons(rings[kept], indices=is_shell[kept].cumsum() - 1))


def lines_of(shapes: Any) -> Shapes:
    """The single lines in these, without the points that cutting leaves."""
    parts = shapely.get_parts(shapes)
    return parts[shapely.length(parts) > 0]


def joined_lines(lines: Shapes, frame: Bounds) -> Shapes:
    """Lines cut to the frame, joined where two meet end to end, and true to a street's tolerance."""
    from_west = lines[np.argsort(shapely.bounds(lines)[:, 0], kind="stable")]
    strips = np.array_split(from_west, len(lines) // JOINED_AT_ONCE + 1)
    return np.concatenate([_joined(lines_of(_cut(strip, frame))) for strip in strips])


def _joined(lines: Shapes) -> Shapes:
    joined = shapely.line_merge(shapely.multilinestrings(lines))
    return lines_of(_rounded(shapely.simplify(joined, STREET_TOLERANCE, preserve_topology=False)))


def cut_areas(areas: Shapes, frame: Bounds) -> Shapes:
    """Valid single polygons cut to the frame, and true to a street's tolerance."""
    inside = polygons_of(_cut(mended(polygons_of(areas)), frame))
    return simplified(_rounded(inside), STREET_TOLERANCE)


def _cut(shapes: Shapes, frame: Bounds) -> Shapes:
    shapely.prepare(box := shapely.box(*frame))
    inside = shapely.covers(box, shapes)
    return np.concatenate([shapes[inside], shapely.intersection(shapes[~inside], box)])


def _rounded(shapes: Shapes) -> Shapes:
    return shapely.transform(shapes, lambda at: np.rint(at / STREET_STEP) * STREET_STEP)
