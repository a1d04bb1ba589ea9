"""The flat world of the simulation: kilometres east and north of the city's centre, and its calendar."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

CENTRE_LAT, CENTRE_LON = -33.47, -70.65
KM_PER_DEGREE = 111.195
_KM_PER_LON_LAT = KM_PER_DEGREE * np.array([np.cos(np.radians(CENTRE_LAT)), 1])
TIMEZONE = "America/Santiago"
FIRST_DAY = "2024-07-29"  # a Monday


def lon_lat(points: Floats) -> Floats:
    """Points of the plane as longitude and latitude, to about a metre."""
    return np.round(np.array([CENTRE_LON, CENTRE_LAT]) + points / _KM_PER_LON_LAT, 5)


def on_plane(table: pd.DataFrame) -> Floats:
    """The inverse of `position_columns`."""
    return (table[["lon", "lat"]].to_numpy() - [CENTRE_LON, CENTRE_LAT]) * _KM_PER_LON_LAT


def position_columns(points: Floats) -> dict[str, Floats]:
    lon, lat = lon_lat(points).T
    return {"lat": lat, "lon": lon}


def polar(km: ArrayLike, angle: ArrayLike) -> Floats:
    return np.stack([km * np.cos(angle), km * np.sin(angle)], axis=-1)


def length_km(line: Floats) -> Floats:
    """The length of a line, or of each line in a stack."""
    return np.linalg.norm(np.diff(line, axis=-2), axis=-1).sum(axis=-1)


def resample(line: Floats, points: int) -> Floats:
    """Evenly spaced points along a line. Columns past the second are carried along."""
    along = np.append(0, np.linalg.norm(np.diff(line[:, :2], axis=0), axis=1).cumsum())
    return np.column_stack([np.interp(np.linspace(0, along[-1], points), along, each) for each in line.T])


def smooth(corners: ArrayLike) -> Floats:
    """A curve that cuts the corners of a line and keeps its ends (Chaikin's method)."""
    line = np.asarray(corners, float)
    for _ in range(3):
        cuts = np.stack([0.75 * line[:-1] + 0.25 * line[1:], 0.25 * line[:-1] + 0.75 * line[1:]], axis=1)
        line = np.vstack([line[:1], cuts.reshape(-1, 2), line[-1:]])
    return line


def midnights(days: int) -> Ints:
    """When each local day begins, in seconds since 1970."""
    return pd.date_range(FIRST_DAY, periods=days, tz=TIMEZONE, unit="s", nonexistent="shift_forward").asi8


def instants(seconds: Floats | Ints) -> pd.DatetimeIndex:
    return pd.DatetimeIndex(seconds.astype(np.int64) * 1_000_000, dtype="datetime64[us, UTC]")
