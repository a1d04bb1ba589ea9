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
