"""The sea, lakes and rivers of the whole world, from the two files that ship.

scripts/build_shoreline.py writes them: a row a tile, and a row group for each level's band of latitude.
"""

from collections.abc import Iterator
from math import ceil, floor
from pathlib import Path
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq
import shapely

from .shapes import SPECK, Bounds, Shapes, lines_of, polygons_of, simplified

OSM_CREDIT = "© OpenStreetMap contributors, ODbL"
WATER_CREDITS: tuple[str, ...] = (OSM_CREDIT, "GSHHG")
SEA, INLAND = (Path(__file__).with_name(f"{name}.parquet") for name in ("sea", "inland"))
"""From OpenStreetMap and from GSHHG, kept apart because their licences differ."""


class Level(NamedTuple):
    """One copy of the world's water: true to `tolerance` degrees at best, in tiles `tile` degrees wide."""

    tolerance: float
    tile: int
    steps_a_degree: int

    @property
    def bands(self) -> int:
        return ceil(180 / self.tile)


LEVELS = (Level(0.00015, 2, 10_000), Level(0.003, 10, 800), Level(0.015, 30, 200), Level(0.1, 360, 50))
RIVERS = Level(0.0005, 10, 2_500)
"""Lines, which follow the levels in the inland file."""
STORED = (*LEVELS, RIVERS)
SLACK = 1.5
"""A level this much coarser than asked for still serves, since the next finer one is many times slower."""
RIVER_STEPS = 8_000
"""Rivers are true to one part in this many of a wide box."""


def water_in(bounds: Bounds, tolerance: float) -> Shapes:
    """The water inside a box as valid polygons, with islands as holes, true to about `tolerance` degrees.

    A box may run past 180° east or west, and the polygons then do too.
    """
    level = max((each for each in LEVELS if each.tolerance <= SLACK * tolerance), default=LEVELS[0])
    sea, inland = (_polygons(path, level, bounds) for path in (SEA, INLAND))
    # Estuaries overlap the sea, and an overlap would be drawn as a hole.
    outer, inner = map(np.unique, shapely.STRtree(inland).query(sea, "intersects"))
    joined = shapely.MultiPolygon([*sea[outer]]) | shapely.MultiPolygon([*inland[inner]])
    # Joined before they are simplified, which would open cracks along the tiles' edges.
    water = np.concatenate([np.delete(sea, outer), np.delete(inland, inner), polygons_of(joined)])
    if tolerance > level.tolerance:
        return simplified(water, tolerance)
    return water[shapely.area(water) > (SPECK * tolerance) ** 2]


def rivers_in(bounds: Bounds) -> Shapes:
    """The major rivers inside a box as lines, which are often 500 m out. The box may run past 180°."""
    stored = np.concatenate([np.empty(0, object), *(lines for _, lines in _tiles(INLAND, RIVERS, bounds))])
    inside = lines_of(shapely.clip_by_rect(stored, *bounds))
    lines = lines_of(shapely.line_merge(shapely.multilinestrings(inside)))
    tolerance = (bounds[2] - bounds[0]) / RIVER_STEPS
    if tolerance > RIVERS.tolerance:
        return lines_of(shapely.simplify(lines, tolerance, preserve_topology=False))
    return _smoothed(_smoothed(lines))


def _smoothed(lines: Shapes) -> Shapes:
    """Each corner is cut off a quarter of the way to its neighbours. The ends stay."""
    at, line = shapely.get_coordinates(lines, return_index=True)
    inner = (np.diff(line, prepend=-1) == 0) & (np.diff(line, append=-1) == 0)
    cut = [at + inner[:, None] * (np.roll(at, by, axis=0) - at) / 4 for by in (1, -1)]
    kept = np.column_stack([np.ones_like(inner), inner])
    return shapely.linestrings(np.stack(cut, axis=1)[kept], indices=line.repeat(1 + inner), out=lines.copy())


def _polygons(path: Path, level: Level, bounds: Bounds) -> Shapes:
    """One file's water inside a box, joined across the tiles' edges."""
    frame = shapely.box(*bounds)
    whole: list[Shapes] = []
    cut: list[shapely.Geometry] = []
    for tile, water in _tiles(path, level, bounds):
        inside = shapely.contains_properly(tile & frame, shapely.envelope(water))
        whole.append(water[inside])
        edge = water[~inside] if frame.covers(tile) else shapely.intersection(water[~inside], frame)
        cut.append(shapely.MultiPolygon([*polygons_of(edge)]))
    return np.concatenate([*whole, polygons_of(_joined(cut))])


def _joined(parts: list[shapely.Geometry]) -> shapely.Geometry:
    """Half with half. `union_all` goes polygon by polygon, and so over the ocean many times."""
    if len(parts) < 2:
        return parts[0] if parts else shapely.Polygon()
    return _joined(parts[: len(parts) // 2]) | _joined(parts[len(parts) // 2 :])


def _tiles(path: Path, level: Level, bounds: Bounds) -> Iterator[tuple[shapely.Polygon, Shapes]]:
    """The square of each of a level's tiles that a box reaches, and its shapes near the box."""
    first_group = sum(each.bands for each in STORED[: STORED.index(level)])
    west, south, east, north = np.add(bounds, (180, 90, 180, 90)) / level.tile
    with pq.ParquetFile(path) as file:
        for band in range(max(floor(south), 0), min(ceil(north), level.bands)):
            rows = file.read_row_group(first_group + band, use_threads=False)
            for column in range(floor(west), ceil(east)):
                corner = np.array([column, band]) * level.tile - (180, 90)
                shapes = _decoded(rows.slice(column % len(rows), 1), corner, level)
                near = shapely.intersects(shapely.envelope(shapes), shapely.box(*bounds))
                yield shapely.box(*corner, *corner + level.tile), shapes[near]


def _decoded(row: pa.Table, corner: np.ndarray, level: Level) -> Shapes:
    """`east` and `north` are steps from each vertex to the next, starting at the tile's corner.

    Steps of 0, -1, 1, -2… are stored as 0, 1, 2, 3…, which packs smaller. Lines have no `rings`.
    """
    east, north, vertices, rings = (
        row[name][0].values.to_numpy() for name in ("east", "north", "vertices", "rings")
    )
    if not len(vertices):
        return np.empty(0, object)
    size, is_negative = np.divmod(np.column_stack([east, north]), 2)
    steps = np.where(is_negative, -size - 1, size).cumsum(axis=0) + corner * level.steps_a_degree
    at, line = steps / level.steps_a_degree, _owners(vertices)
    if not len(rings):
        return shapely.linestrings(at, indices=line)
    return shapely.polygons(shapely.linearrings(at, indices=line), indices=_owners(rings))


def _owners(counts: np.ndarray) -> np.ndarray:
    return np.arange(len(counts)).repeat(counts)
