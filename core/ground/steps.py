"""People's moves over a fixed grid of small cells, where a straight line between two positions is true."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from ..data.columns import MICROSECONDS, codes, microseconds
from ..data.geo import KM_PER_DEGREE, Floats, Ints

COLUMNS_A_DEGREE, ROWS_A_DEGREE = 2400, 3000
"""A cell is 37 m high. It is 46 m wide at the equator, and 30 m at 50°."""
ROW = 2**20
"""A cell's number is its row times this, plus its column."""
SHORTEST_S, LONGEST_S, SLOWEST_M_S = 10, 130, 1.0
SHORT_M, LONGEST_M, STRAIGHT_DEGREES = 300, 2_000, 25


def cell_at(x: Floats, y: Floats) -> Ints:
    return y.astype(np.int64) * ROW + x.astype(np.int64)


def lat_lon_at(x: NDArray[Any], y: NDArray[Any]) -> tuple[Floats, Floats]:
    return y / ROWS_A_DEGREE - 90, x / COLUMNS_A_DEGREE - 180


@dataclass(frozen=True)
class Steps:
    """Moves of `east` columns and `north` rows from column `x` and row `y`, all with fractions."""

    person: Ints
    x: Floats
    y: Floats
    east: Floats
    north: Floats

    def where(self, kept: NDArray[np.bool_]) -> "Steps":
        return Steps(*(each[kept] for each in vars(self).values()))

    def cells(self) -> tuple[Ints, Ints]:
        """Person and cell, wherever a step crosses the middle of a column or, if it is steep, of a row.

        People on one line thus pass the same cells, wherever along it their fixes fall.
        """
        steep = np.abs(self.north) > np.abs(self.east)
        start, move = np.where(steep, self.y, self.x), np.where(steep, self.north, self.east)
        first = np.rint(np.minimum(start, start + move))
        counts = (np.rint(np.maximum(start, start + move)) - first).astype(np.int64)
        along = np.arange(counts.sum(), dtype=float)
        along += (first + 0.5 - start - (counts.cumsum() - counts)).repeat(counts)
        x, y = (
            origin.repeat(counts) + along * (change / move).repeat(counts)
            for origin, change in ((self.x, self.east), (self.y, self.north))
        )
        return self.person.repeat(counts), cell_at(x, y)


def steps_between_fixes(rows: pd.DataFrame) -> Steps:
    """A long step may have cut a corner, so it must carry on from the step before or into the next."""
    person, time = codes(rows["person"]), microseconds(rows["time"])
    # Over a second or two, the jitter of a phone at rest is as fast as a walk.
    tick = time // (SHORTEST_S * MICROSECONDS)
    kept = np.flatnonzero(np.append(True, (tick[1:] != tick[:-1]) | (person[1:] != person[:-1])))
    person, lat, lon = person[kept], rows["lat"].to_numpy()[kept], rows["lon"].to_numpy()[kept]
    seconds, (east, north, metres) = np.diff(time[kept]) / MICROSECONDS, _metres(lat, lon)
    moving = (person[1:] == person[:-1]) & (seconds <= LONGEST_S) & (metres > SLOWEST_M_S * seconds)
    ahead = east[1:] * east[:-1] + north[1:] * north[:-1]
    straight = (
        moving[1:] & moving[:-1] & (ahead > np.cos(np.radians(STRAIGHT_DEGREES)) * metres[1:] * metres[:-1])
    )
    true = metres <= SHORT_M
    true[1:] |= straight
    true[:-1] |= straight
    return _steps(person, lat, lon, moving & true & (metres <= LONGEST_M))


def steps_along_lines(rows: pd.DataFrame) -> Steps:
    """The pieces of trips' own lines. A line of two points only joins the trip's ends."""
    lines = shapely.from_wkb(rows["line"].to_numpy(na_value=None))
    points, trip = shapely.get_coordinates(lines, return_index=True)
    lon, lat = points.T
    drawn = (trip[1:] == trip[:-1]) & (shapely.get_num_coordinates(lines) > 2)[trip[1:]]
    metres = _metres(lat, lon)[2]
    return _steps(codes(rows["person"])[trip], lat, lon, drawn & (metres > 0) & (metres <= LONGEST_M))


def _metres(lat: Floats, lon: Floats) -> tuple[Floats, Floats, Floats]:
    """East, north and in all. A step over the 180th meridian seems too long, and leaves a gap."""
    east, north = (1000 * KM_PER_DEGREE * np.diff(each) for each in (lon, lat))
    east *= np.cos(np.radians(lat[1:], dtype=np.float32))
    return east, north, np.sqrt(east**2 + north**2)


def _steps(person: Ints, lat: Floats, lon: Floats, taken: NDArray[np.bool_]) -> Steps:
    at = np.flatnonzero(taken)
    x, y = (lon[at] + 180) * COLUMNS_A_DEGREE, (lat[at] + 90) * ROWS_A_DEGREE
    east, north = (lon[at + 1] - lon[at]) * COLUMNS_A_DEGREE, (lat[at + 1] - lat[at]) * ROWS_A_DEGREE
    return Steps(person[at].astype(np.int64), x, y, east, north)
