"""The sea, lakes and widest rivers of the whole world, from the shoreline that ships."""

from collections.abc import Iterator
from math import ceil, floor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import shapely

from .shapes import Bounds, Shapes, polygons_of, simplified

WATER_CREDIT = "Shoreline: GSHHG (Wessel and Smith), LGPL"
SHORELINE = Path(__file__).with_name("shoreline.parquet")
"""scripts/build_shoreline.py writes it: a row a tile, and a row group for each level's band of latitude."""


class Level(NamedTuple):
    """One copy of the world's water: true to `tolerance` degrees at best, in tiles `tile` degrees wide."""

    tolerance: float
    tile: int
    steps_a_degree: int

    @property
    def bands(self) -> int:
        return 180 // self.tile


LEVELS = (Level(0.00015, 2, 10_000), Level(0.003, 10, 800), Level(0.015, 30, 200), Level(0.06, 180, 50))


def water_in(bounds: Bounds, tolerance: float) -> Shapes:
    """The water inside a box as valid polygons, with islands as holes, true to `tolerance` degrees.

    A box may run past 180° east or west, and the polygons then do too.
    """
    number = max((at for at, level in enumerate(LEVELS) if level.tolerance <= tolerance), default=0)
    frame = shapely.box(*bounds)
    whole: list[Shapes] = []
    cut: list[shapely.Polygon] = []
    for tile, water in _tiles(number, bounds):
        water = water[shapely.intersects(shapely.envelope(water), frame)]
        inside = shapely.contains_properly(tile & frame, shapely.envelope(water))
        whole.append(water[inside])
        cut.extend(polygons_of(shapely.intersection(water[~inside], frame)))
    # Joined before they are simplified, which would open cracks along the tiles' edges.
    return simplified(np.concatenate([*whole, polygons_of(shapely.union_all(cut))]), tolerance)


def _tiles(number: int, bounds: Bounds) -> Iterator[tuple[shapely.Polygon, Shapes]]:
    """The square and the water of each of a level's tiles that a box reaches."""
    level, first_group = LEVELS[number], sum(each.bands for each in LEVELS[:number])
    west, south, east, north = np.add(bounds, (180, 90, 180, 90)) / level.tile
    with pq.ParquetFile(SHORELINE) as file:
        for band in range(max(floor(south), 0), min(ceil(north), level.bands)):
            rows = file.read_row_group(first_group + band, use_threads=False)
            for column in range(floor(west), ceil(east)):
                corner = np.array([column, band]) * level.tile - (180, 90)
                water = _decoded(rows.slice(column % len(rows), 1), corner, level)
                yield shapely.box(*corner, *corner + level.tile), water


def _decoded(row: pa.Table, corner: np.ndarray, level: Level) -> Shapes:
    """`east` and `north` are steps from each vertex to the next, starting at the tile's corner.

    Steps of 0, -1, 1, -2… are stored as 0, 1, 2, 3…, which packs smaller.
    """
    east, north, vertices, rings = (
        row[name][0].values.to_numpy() for name in ("east", "north", "vertices", "rings")
    )
    size, is_negative = np.divmod(np.column_stack([east, north]), 2)
    steps = np.where(is_negative, -size - 1, size).cumsum(axis=0) + corner * level.steps_a_degree
    outlines = shapely.linearrings(steps / level.steps_a_degree, indices=_owners(vertices))
    return shapely.polygons(outlines, indices=_owners(rings)) if len(rings) else np.empty(0, object)


def _owners(counts: np.ndarray) -> np.ndarray:
    return np.arange(len(counts)).repeat(counts)
