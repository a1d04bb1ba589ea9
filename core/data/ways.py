"""The ends and the lines of a table of trips."""

from typing import Any

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from .geo import Floats


def trip_ends(rows: pd.DataFrame) -> tuple[Floats, Floats]:
    """Latitudes and longitudes, two for each trip: its origin, then its destination."""
    return rows[["lat", "end_lat"]].to_numpy().ravel(), rows[["lon", "end_lon"]].to_numpy().ravel()


def trip_lines(rows: pd.DataFrame) -> tuple[Any, NDArray[np.bool_]]:
    """Each trip's own line or, failing that, the straight one; and which are their own."""
    given = (
        shapely.from_wkb(rows["line"].to_numpy(na_value=None)) if "line" in rows else np.full(len(rows), None)
    )
    own = shapely.get_num_coordinates(given) > 1
    straight = shapely.linestrings(np.column_stack(trip_ends(rows)[::-1]).reshape(-1, 2, 2))
    return np.where(own, given, straight), own
