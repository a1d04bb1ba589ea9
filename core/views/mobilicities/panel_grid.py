"""Where small multiples lie on their one map: on a plane at the equator, so that its scale bar is true."""

from typing import Any

import numpy as np
import pandas as pd
import shapely

from ...data.geo import KM_PER_DEGREE, Floats, to_plane
from ...ground.water import water_in
from .. import marks
from ..figure import Bounds

GAP, HEADING = 0.06, 0.24
"""As shares of a panel's side."""
FARTHEST_KM, CITY_KM = 1000, 40
"""If a panel would reach further than the first, each shows only the second round its own peak."""


class PanelGrid:
    """Square panels of one `frame`, in as many columns as fill a box of `size` pixels best."""

    def __init__(self, frame: Bounds, peaks: Floats, size: tuple[int, int]) -> None:
        """`peaks` are each panel's latitude and longitude that must show, so that none is empty."""
        west, south, east, north = frame
        middle, count = ((south + north) / 2, (west + east) / 2), len(peaks)
        lat, lon = np.vstack([peaks, [(south, west), (north, east)]]).T
        self._km, self._middles = 1.04 * np.abs(to_plane(lat, lon, middle)).max(), [middle] * count
        if self._km > FARTHEST_KM:
            self._km, self._middles = CITY_KM, [tuple(each) for each in peaks.round(1).tolist()]
        columns = np.arange(count) + 1
        pixels = np.minimum(size[0] / columns / (1 + GAP), size[1] / np.ceil(count / columns) / (1 + HEADING))
        row, column = np.divmod(np.arange(count), columns[pixels.argmax()])
        self.pixels, self._side = float(pixels.max()), 2 * self._km / KM_PER_DEGREE
        origins = self._side * np.column_stack([column * (1 + GAP), -row * (1 + HEADING)])
        self._origins = origins - origins.mean(axis=0)
        self.squares = shapely.box(*(self._origins - self._side / 2).T, *(self._origins + self._side / 2).T)

    @property
    def bounds(self) -> Bounds:
        west, south, east, north = shapely.total_bounds(self.squares).tolist()
        return west, south - self._side * HEADING / 2, east, north + self._side * HEADING

    @property
    def headings(self) -> Floats:
        """Their latitudes and longitudes."""
        return np.add(self._origins, [0, self._side * (1 + 0.8 * HEADING) / 2]).T[::-1]

    def _moved(self, lon_lat: Floats, panel: int) -> Floats:
        plane = to_plane(lon_lat[:, 1], lon_lat[:, 0], self._middles[panel])
        return np.column_stack(plane) / KM_PER_DEGREE + self._origins[panel]

    def placed(self, spots: pd.DataFrame, panel: int) -> pd.DataFrame:
        """Those of the spots that the panel shows, at their place in it, and with it as their group."""
        lon, lat = self._moved(spots[["lon", "lat"]].to_numpy(float), panel).T
        return spots.assign(lat=lat, lon=lon, group=panel)[shapely.contains_xy(self.squares[panel], lon, lat)]

    def water(self) -> Any:
        round_about = {
            middle: water_in(marks.circle(*middle, 1.5 * self._km).bounds, self._side / 400)
            for middle in set(self._middles)
        }
        moved = (
            shapely.transform(round_about[middle], lambda lon_lat, panel=panel: self._moved(lon_lat, panel))
            for panel, middle in enumerate(self._middles)
        )
        cut = [
            shapely.clip_by_rect(each, *square.bounds)
            for each, square in zip(moved, self.squares, strict=True)
        ]
        return (shapes := np.concatenate(cut))[~shapely.is_empty(shapes)]
