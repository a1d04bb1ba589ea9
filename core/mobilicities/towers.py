"""What follows from the tower table alone: spacing, indoor towers and the area that each one covers."""

import re
from functools import lru_cache
from typing import Any

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from ..data.geo import EARTH_KM, Floats, from_plane, mean_position, to_plane, unit_vectors
from .params import GridParams, MatrixParams

CANDIDATES = 13
MOST_GROWTH = 3
SPACINGS_COVERED = 0.9


def _positions(towers: pd.DataFrame) -> Floats:
    return EARTH_KM * unit_vectors(towers["lat"], towers["lon"])


def spacing_km(towers: pd.DataFrame) -> Floats:
    """The distance from each tower to its farthest direct neighbour.

    Two sites are direct neighbours if no other is nearer to the point midway (the Gabriel graph).
    Unlike the nearest neighbour, this is not fooled by masts that stand in clumps.
    """
    return _spacing_km(_positions(towers).round(3).tobytes())


@lru_cache(maxsize=4)  # every part of a log, and every day looked at, has the same towers
def _spacing_km(positions: bytes) -> Floats:
    from scipy.spatial import KDTree

    sites, site = np.unique(np.frombuffer(positions).reshape(-1, 3), axis=0, return_inverse=True)
    tree = KDTree(sites)
    km, others = tree.query(sites, np.arange(min(CANDIDATES, len(sites))) + 1)
    to_midway = tree.query((sites[:, None] + sites[others]) / 2)[0]
    return np.where(to_midway > 0.99 * km / 2, km, 0).max(axis=1)[site]


def sites_of(towers: pd.DataFrame, hop_km: float, grid: GridParams | None = None) -> Floats:
    """Rows of x, y, z and hop distance, as the kernels take them."""
    spacing = np.full(len(towers), grid.cell_km) if grid else spacing_km(towers)
    hop = np.clip(spacing, hop_km, MOST_GROWTH * hop_km)
    return np.column_stack([_positions(towers), hop])


def _named(towers: pd.DataFrame, words: str) -> NDArray[np.bool_]:
    """Whole words in any case, so that `mall` is not in Smallwood; `_` and digits separate words too."""
    wanted = "|".join(re.escape(word.strip()) for word in words.split(",") if word.strip())
    if not wanted:
        return np.zeros(len(towers), bool)
    letter = r"[^\W\d_\u3040-\u9fff]"  # Chinese and Japanese put no spaces round words
    pattern = re.compile(f"(?<!{letter})(?:{wanted})(?!{letter})", re.IGNORECASE)
    names = towers.get("name", towers["tower"]).astype("str").fillna("")
    return np.array([bool(pattern.search(name)) for name in names], bool)


def left_out(towers: pd.DataFrame, params: MatrixParams) -> NDArray[np.bool_]:
    """Indoor towers that are not in metro stations."""
    indoor = _named(towers, params.indoor_words)
    if "indoor" in towers:
        indoor |= towers["indoor"].to_numpy(bool, na_value=False)
    return indoor & ~_named(towers, params.metro_words) & params.drop_indoor


def voronoi_cells(towers: pd.DataFrame) -> Any:
    """The ground nearest to each tower, clipped to about its spacing, in longitude and latitude."""
    origin = mean_position(towers["lat"], towers["lon"])
    plane = np.column_stack(to_plane(towers["lat"], towers["lon"], origin))
    sites, one_of, site = np.unique(plane.round(3), axis=0, return_index=True, return_inverse=True)
    spacing = spacing_km(towers)[one_of]
    reach = SPACINGS_COVERED * np.clip(spacing, max(np.median(spacing), 0.2), 3 * np.median(spacing) + 0.2)
    cells = shapely.buffer(shapely.points(sites), reach, quad_segs=3)
    if len(sites) > 1:
        frame = shapely.box(*shapely.total_bounds(cells))
        nearest = shapely.voronoi_polygons(shapely.MultiPoint(sites), extend_to=frame, ordered=True)
        cells = shapely.intersection(cells, shapely.get_parts(nearest))
    return shapely.transform(cells, lambda xy: np.column_stack(from_plane(xy[:, 0], xy[:, 1], origin)[::-1]))[
        site
    ]
