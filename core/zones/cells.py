"""Cells that are small where people are many, each of which hides its people among enough others."""

from collections.abc import Iterator

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from numpy.typing import ArrayLike, NDArray

from ..data.geo import EARTH_KM, Floats, Ints

MOST_CELLS = 1_500
SIDE_BITS = 24
"""The world map is a square of 2**24 steps a side, each 2.4 m at the equator."""
WIDEST_BITS = 19
"""No cell is wider than 2**19 steps: 1,250 km at the equator."""
GIANT_TIMES, GIANT_KM2 = 32, 50
_STEPS_A_RADIAN = 2**SIDE_BITS / (2 * np.pi)


def adaptive_cells(
    centres: pd.DataFrame, min_people: int, smallest_km: float
) -> tuple[gpd.GeoDataFrame, Ints]:
    """Disjoint cells that each hold at least `min_people` different people.

    The Mercator square of the world is halved again and again, so no edge follows anybody's position.
    From the smallest tile up, a tile becomes a cell if enough people are in it outside the cells made
    so far, which it then leaves out. A giant on the fringe is dropped. With very many centres a cell
    needs more people, so that there are at most `MOST_CELLS`.

    Args:
        centres: person, lat and lon.
        min_people: The fewest people in a cell.
        smallest_km: No tile is narrower.

    Returns:
        The cells, smallest tiles first, with geometry, people, km2, and the lat and lon of a point
        inside; and the cell of each row of `centres`, or -1. A cell may have holes or several pieces.
    """
    enough = max(min_people, -(-len(centres) // MOST_CELLS), 1)
    cell_of_row = np.full(len(centres), -1)
    boxes, people = [np.empty((0, 4))], [np.empty(0, np.int64)]
    for rows, cell, tiles, counts in _crowded_tiles(centres, enough, smallest_km):
        cell_of_row[rows] = cell + sum(map(len, people))
        boxes.append(tiles)
        people.append(counts)
    shapes = _without_inner(np.vstack(boxes))
    lon, lat = shapely.get_coordinates(shapely.point_on_surface(shapes)).T
    table = {"people": np.concatenate(people), "km2": _km2(shapes), "lat": lat, "lon": lon}
    cells = gpd.GeoDataFrame(table, geometry=shapes, crs=4326)
    kept = ~_giants(cells["km2"].to_numpy())
    numbers = np.append(np.where(kept, kept.cumsum() - 1, -1), -1)
    return cells[kept].reset_index(drop=True), numbers[cell_of_row]


def _crowded_tiles(
    centres: pd.DataFrame, enough: int, smallest_km: float
) -> Iterator[tuple[Ints, Ints, Floats, Ints]]:
    """For each size of tile: the rows that it takes, their tiles, and those tiles' bounds and people."""
    lat, lon = (np.radians(centres[axis].to_numpy(float)) for axis in ("lat", "lon"))
    x = np.floor((lon + np.pi) * _STEPS_A_RADIAN).astype(np.int64) % 2**SIDE_BITS
    y = np.floor((np.arcsinh(np.tan(lat)) + np.pi) * _STEPS_A_RADIAN).astype(np.int64)
    code, person = _interleaved(x, y), pd.factorize(centres["person"])[0]
    rows = np.argsort(code)
    rows = rows[(y[rows] >= 0) & (y[rows] < 2**SIDE_BITS)]  # the map ends 5° short of the poles
    narrowest = int(np.log2(max(smallest_km / EARTH_KM * _STEPS_A_RADIAN, 1)))
    for merges in range(2 * narrowest, 2 * WIDEST_BITS + 1):
        is_first = np.diff(code[rows] >> merges, prepend=-1) > 0
        tile, first = is_first.cumsum() - 1, rows[is_first]
        # Tiles of too few rows, which are most of them, need no closer look.
        pairs = np.sort((tile << 32 | person[rows])[(np.bincount(tile) >= enough)[tile]])
        people = np.bincount(pairs[np.diff(pairs, prepend=-1) > 0] >> 32, minlength=len(first))
        crowded = people >= enough
        bounds = _bounds(x[first[crowded]], y[first[crowded]], 2 ** (merges // 2), 2 ** ((merges + 1) // 2))
        width_km = EARTH_KM * 2 ** (merges // 2) / _STEPS_A_RADIAN
        wide = width_km * np.cos(np.radians(np.abs(bounds[:, 1::2]).max(axis=1))) >= smallest_km
        crowded[crowded] = wide
        taken = crowded[tile]
        yield rows[taken], (crowded.cumsum() - 1)[tile[taken]], bounds[wide], people[crowded]
        rows = rows[~taken]


def _interleaved(x: Ints, y: Ints) -> Ints:
    """Morton's code: a tile of any size is a run of it, and dropping a bit merges two tiles."""
    spread = sum((np.arange(256) >> bit & 1) << 2 * bit for bit in range(8))
    code = np.zeros_like(x)
    for bits in range(0, SIDE_BITS, 8):
        code |= (np.take(spread, x >> bits & 255) << 1 | np.take(spread, y >> bits & 255)) << 2 * bits
    return code


def _bounds(x: Ints, y: Ints, width: int, height: int) -> Floats:
    """West, south, east and north of the tiles that hold these steps."""
    lon = (x[:, None] // width + [0, 1]) * width * (360 / 2**SIDE_BITS) - 180
    lat = np.degrees(np.arctan(np.sinh((y[:, None] // height + [0, 1]) * height / _STEPS_A_RADIAN - np.pi)))
    return np.stack([lon, lat], axis=-1).reshape(-1, 4)


def _without_inner(bounds: Floats) -> NDArray[np.object_]:
    """Each tile less the tiles inside it. They are in order of size."""
    tiles = shapely.box(*bounds.T)
    inner, outer = shapely.STRtree(tiles).query(shapely.centroid(tiles))
    parent, shapes = np.full(len(tiles), len(tiles)), tiles.copy()
    np.minimum.at(parent, inner[outer > inner], outer[outer > inner])
    children = np.flatnonzero(parent < len(tiles))
    for child in children[::-1]:
        shapes[parent[child]] = shapes[parent[child]].difference(tiles[child])
    return shapes


def _km2(shapes: ArrayLike) -> Floats:
    """Exact, since edges follow parallels and meridians."""

    def equal_area(lon_lat: Floats) -> Floats:
        lon, lat = np.radians(lon_lat).T
        return EARTH_KM * np.column_stack([lon, np.sin(lat)])

    return shapely.area(shapely.transform(shapes, equal_area))


def _giants(km2: Floats) -> NDArray[np.bool_]:
    """Far larger than the median cell. They are among the largest fifth, so that a countryside stays."""
    if not len(km2):
        return np.zeros(0, bool)
    return km2 > max(GIANT_TIMES * np.median(km2), np.quantile(km2, 0.8), GIANT_KM2)
