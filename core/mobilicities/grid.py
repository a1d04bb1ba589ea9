"""GPS fixes as tower events: the cells of a grid stand in for towers."""

from dataclasses import replace

import numpy as np
import pandas as pd

from ..dataset import Dataset
from ..errors import MobilensError
from ..geo import Floats, Ints, from_plane, to_plane
from ..parallel import map_threads
from .params import GridParams

ROW_HEIGHT = np.sqrt(3) / 2
HALF_RANGE = 2**24
CHUNK = 200_000


def has_times(dataset: Dataset) -> bool:
    """Whether trips can be read from the data. Stays and places hold nothing of the way between."""
    return dataset.kind in ("events", "fixes", "check-ins")


def _nearest_hexagon(x: Floats, y: Floats) -> tuple[Floats, Floats]:
    """Centres lie on two rectangular lattices. Returns twice the column, and the row."""
    pairs = y / ROW_HEIGHT / 2
    even, odd = (2 * np.rint(x), 2 * np.rint(pairs)), (2 * np.floor(x) + 1, 2 * np.floor(pairs) + 1)
    to_even, to_odd = (np.hypot(x - column / 2, y - row * ROW_HEIGHT) for column, row in (even, odd))
    return np.where(to_even <= to_odd, even[0], odd[0]), np.where(to_even <= to_odd, even[1], odd[1])


def as_events(dataset: Dataset, params: GridParams) -> Dataset:
    """A tower log as it is; fixes and check-ins as events at the cells that they fall in."""
    if not has_times(dataset):
        raise MobilensError(
            f"Mobilicities need tower events or GPS fixes. These are {dataset.kind}, "
            "which hold nothing of the way between places."
        )
    if dataset.kind == "events":
        return dataset
    lat, lon = dataset.rows["lat"].to_numpy(), dataset.rows["lon"].to_numpy()
    # Rounded, so that the grid neither points at a home nor shifts with a few more rows.
    lats, lons = (each[:: len(lat) // 10_000 + 1] for each in (lat, lon))
    origin = (round(np.quantile(lats, 0.5, method="lower")), round(np.quantile(lons, 0.5, method="lower")))
    hexagons = params.grid == "hexagons"

    def keys(first: int) -> Ints:
        east, north = to_plane(lat[first : first + CHUNK], lon[first : first + CHUNK], origin)
        x, y = east / params.cell_km, north / params.cell_km
        column, row = _nearest_hexagon(x, y) if hexagons else (np.rint(x), np.rint(y))
        return ((column + HALF_RANGE) * 2 * HALF_RANGE + row + HALF_RANGE).astype(np.int64)

    cell, used = pd.factorize(np.concatenate(map_threads(keys, range(0, len(lat), CHUNK))), sort=True)
    column, row = np.array(np.divmod(used, 2 * HALF_RANGE)) - HALF_RANGE
    x, y = (column / 2, row * ROW_HEIGHT) if hexagons else (column, row)
    cell_lat, cell_lon = from_plane(x * params.cell_km, y * params.cell_km, origin)
    ids = [f"{params.grid[:-1]} {params.cell_km:g} km ({a}, {b})" for a, b in zip(column, row, strict=True)]
    rows = dataset.rows[["person", "time"]].assign(tower=pd.Categorical.from_codes(cell, ids))
    towers = pd.DataFrame({"tower": ids, "lat": cell_lat, "lon": cell_lon})
    return replace(dataset, kind="events", rows=rows, towers=towers)
