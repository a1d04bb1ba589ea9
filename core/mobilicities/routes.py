"""The cells that each trip of a table passes, along its own line or the straight one."""

from typing import NamedTuple

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from ..compute.parallel import Progress, map_threads
from ..data.columns import microseconds
from ..data.geo import Floats, Ints, arc_km, lat_lon, unit_vectors
from ..data.ways import trip_ends, trip_lines
from .grid import cell_keys
from .params import GridParams

STEPS_A_CELL = 3
MOST_STEPS = 500
"""A longer trip takes longer steps, or a flight would outweigh a town."""
BATCH_TRIPS = 4_000
MM_A_KM = 1_000_000


class Routes(NamedTuple):
    """The first three have an entry for each trip, and the others for each cell that a trip enters."""

    own_line: NDArray[np.bool_]
    km: Floats
    passes: Ints
    keys: Ints
    times: Ints


def routes_of(rows: pd.DataFrame, grid: GridParams, progress: Progress) -> Routes:
    """Each runs from its origin's cell to its destination's, at an even speed."""
    firsts = range(0, len(rows), BATCH_TRIPS)
    found = map_threads(lambda first: _routes(rows.iloc[first : first + BATCH_TRIPS], grid), firsts, progress)
    return Routes(*map(np.concatenate, zip(*found, strict=True)))


def _routes(rows: pd.DataFrame, grid: GridParams) -> Routes:
    lines, own_line = trip_lines(rows)
    vertices, sizes = (
        unit_vectors(*shapely.get_coordinates(lines).T[::-1]),
        shapely.get_num_coordinates(lines),
    )
    last_vertex = sizes.cumsum() - 1
    # All lines lie end to end on one ruler. Its marks are whole, so no trip's rounding moves another's.
    legs = np.ceil(arc_km(vertices[:-1], vertices[1:]) * MM_A_KM).astype(np.int64).clip(1)
    legs[last_vertex[:-1]] = 1
    ruler = np.append(0, legs.cumsum())
    begins = ruler[last_vertex + 1 - sizes]
    length = ruler[last_vertex] - begins

    steps = np.ceil(length / MM_A_KM / grid.cell_km * STEPS_A_CELL).astype(np.int64).clip(1, MOST_STEPS)
    trip, last = np.arange(len(rows)).repeat(steps + 1), (steps + 1).cumsum() - 1
    first = last - steps
    share = (np.arange(len(trip)) - first[trip]) / steps[trip]
    marks = begins[trip] + np.rint(share * length[trip])
    lat, lon = lat_lon(np.column_stack([np.interp(marks, ruler, axis) for axis in vertices.T]))
    ends = np.column_stack([first, last]).ravel()
    lat[ends], lon[ends] = trip_ends(rows)  # a line may stop short of them

    keys = cell_keys(lat, lon, grid)
    enters = np.append(True, keys[1:] != keys[:-1])
    enters[first] = True
    trip, start, end = trip[enters], microseconds(rows["start"]), microseconds(rows["end"])
    times = start[trip] + (share[enters] * (end - start)[trip]).astype(np.int64)
    return Routes(own_line, length / MM_A_KM, np.bincount(trip), keys[enters], times)
