"""Shapes as flat arrays, from which both the browser and pictures draw."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import shapely

from ...data.geo import Floats, Ints

DIMENSIONS = {"lines": 1, "areas": 2}


@dataclass(frozen=True)
class Runs:
    """A part is one point, line or polygon. A run is its vertices, or those of one of a polygon's rings."""

    vertices: Floats
    lengths: Ints
    """Of each run."""
    rings: Ints
    """How many runs each part has."""
    rows: Ints
    """Which of the shapes each part is from."""


def runs_of(shapes: Any, mark: str) -> Runs:
    """Only the parts that the mark can draw: cutting a polygon may leave a stray line."""
    parts, rows = np.asarray(shapes, object), np.arange(len(shapes))
    while (shapely.get_type_id(parts) >= shapely.GeometryType.MULTIPOINT).any():
        parts, owners = shapely.get_parts(parts, return_index=True)
        rows = rows[owners]
    kept = (shapely.get_dimensions(parts) == DIMENSIONS.get(mark, 0)) & ~shapely.is_empty(parts)
    parts = parts[kept]
    runs = shapely.get_rings(parts) if mark == "areas" else parts
    rings = shapely.get_num_interior_rings(parts) + 1
    return Runs(shapely.get_coordinates(runs), shapely.get_num_coordinates(runs), rings, rows[kept])
