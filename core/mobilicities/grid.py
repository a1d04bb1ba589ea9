"""GPS fixes as tower events: the cells of a grid stand in for towers.

The grid is laid on fixed tiles of the globe, so a person's cells do not depend on who else is in the data.
"""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ..compute.parallel import map_threads
from ..data.dataset import Dataset
from ..data.geo import Floats, Ints, from_plane, to_plane
from ..errors import MobilensError
from .params import GridParams

ROW_HEIGHT = np.sqrt(3) / 2
TILE_DEGREES, SIDE = 10, 2**16
CHUNK = 200_000


def has_times(dataset: Dataset) -> bool:
    """Whether trips can be read from the data. Stays and places hold nothing of the way between."""
    return dataset.kind in ("events", "fixes", "check-ins", "trips")


def _nearest_hexagon(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Centres lie on two rectangular lattices. Returns twice the column, and the row."""
    pairs = y / ROW_HEIGHT / 2
    even, odd = (2 * np.rint(x), 2 * np.rint(pairs)), (2 * np.floor(x) + 1, 2 * np.floor(pairs) + 1)
    to_even, to_odd = (np.hypot(x - column / 2, y - row * ROW_HEIGHT) for column, row in (even, odd))
    return np.where(to_even <= to_odd, even[0], odd[0]), np.where(to_even <= to_odd, even[1], odd[1])


def _tiles(tile: Ints) -> Iterator[tuple[Any, tuple[float, float]]]:
    """Each tile's rows, and its middle."""
    for each in pd.unique(tile):
        north, east = divmod(int(each), 360 // TILE_DEGREES)
        yield tile == each, ((north + 0.5) * TILE_DEGREES - 90, (east + 0.5) * TILE_DEGREES - 180)


def cell_keys(lat: Floats, lon: Floats, params: GridParams) -> Ints:
    """Each position's tile, column and row, as one number."""
    tile = ((lat + 90) // TILE_DEGREES * (360 // TILE_DEGREES) + (lon + 180) % 360 // TILE_DEGREES).astype(
        int
    )
    plane = np.empty((2, len(tile)))
    for rows, middle in _tiles(tile):
        plane[:, rows] = np.array(to_plane(lat[rows], lon[rows], middle)) / params.cell_km
    cell = np.array(_nearest_hexagon(*plane)) if params.grid == "hexagons" else np.rint(plane)
    return np.ravel_multi_index((tile, *(cell + SIDE // 2).astype(int)), (SIDE, SIDE, SIDE))


def _cells(keys: Ints, params: GridParams) -> pd.DataFrame:
    tile, column, row = np.array(np.unravel_index(keys, (SIDE, SIDE, SIDE))) - [[0], [SIDE // 2], [SIDE // 2]]
    x, y = (column / 2, row * ROW_HEIGHT) if params.grid == "hexagons" else (column, row)
    lat, lon = np.empty((2, len(keys)))
    for rows, middle in _tiles(tile):
        lat[rows], lon[rows] = from_plane(x[rows] * params.cell_km, y[rows] * params.cell_km, middle)
    kind = f"{params.grid[:-1]} {params.cell_km:g} km"
    ids = [f"{kind} {a}/{b}/{c}" for a, b, c in zip(tile, column, row, strict=True)]
    return pd.DataFrame({"tower": ids, "lat": lat.round(6), "lon": lon.round(6)})


def as_towers(keys: Ints, params: GridParams) -> tuple[pd.Categorical, pd.DataFrame]:
    """Each key's cell, and the table of those cells."""
    cell, used = pd.factorize(keys)
    towers = _cells(used, params).sort_values("tower")
    tower = pd.Categorical.from_codes(np.argsort(towers.index)[cell], towers["tower"].array)
    return tower, towers.reset_index(drop=True)


def grid_for(dataset: Dataset, params: GridParams | None) -> GridParams | None:
    """The grid that the data needs: none for a tower log."""
    return None if dataset.kind == "events" else params or GridParams()


def as_events(dataset: Dataset, params: GridParams | None) -> Dataset:
    """A tower log as it is; fixes and check-ins as events at the cells that they fall in."""
    if not has_times(dataset):
        raise MobilensError(
            f"Mobilicities need tower events, GPS fixes or trips. These are {dataset.kind}, "
            "which hold nothing of the way between places."
        )
    if dataset.kind == "events" or params is None:
        return dataset
    lat, lon = dataset.rows["lat"].to_numpy(), dataset.rows["lon"].to_numpy()
    chunks = [slice(first, first + CHUNK) for first in range(0, len(lat), CHUNK)]
    tower, towers = as_towers(
        np.concatenate(map_threads(lambda rows: cell_keys(lat[rows], lon[rows], params), chunks)), params
    )
    rows = dataset.rows[["person", "time"]].assign(tower=tower)
    return replace(dataset, kind="events", rows=rows, towers=towers)
