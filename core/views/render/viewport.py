"""Web Mercator: how a map's bounds fit a box of pixels."""

from dataclasses import dataclass

import numpy as np

from ...data.geo import EARTH_KM, Floats
from ..figure import Bounds
from ..marks import LAST_LATITUDE

WORLD_PIXELS = 512  # at zoom 0, as deck.gl counts


def northing(lat: Floats) -> Floats:
    """Mercator's y, in degrees."""
    return np.degrees(np.arcsinh(np.tan(np.radians(np.clip(lat, -LAST_LATITUDE, LAST_LATITUDE)))))


def latitude(y: Floats) -> Floats:
    return np.degrees(np.arctan(np.sinh(np.radians(y))))


@dataclass(frozen=True)
class Viewport:
    lon: float
    lat: float
    zoom: float
    width: int
    height: int

    @classmethod
    def fitting(cls, bounds: Bounds, width: int, height: int) -> "Viewport":
        west, south, east, north = bounds
        low, high = northing(np.array([south, north]))
        scale = min(width / max(east - west, 1e-4), height / max(high - low, 1e-4))
        zoom = np.log2(scale * 360 / WORLD_PIXELS)
        return cls((west + east) / 2, float(latitude((low + high) / 2)), float(zoom), width, height)

    @property
    def pixels_per_degree(self) -> float:
        return WORLD_PIXELS * 2**self.zoom / 360

    @property
    def km_per_pixel(self) -> float:
        """In the middle."""
        return float(np.radians(EARTH_KM) * np.cos(np.radians(self.lat)) / self.pixels_per_degree)

    def to_pixels(self, lon_lat: Floats) -> Floats:
        """Rows of longitude and latitude as rows of x and y, from the top left."""
        x = lon_lat[:, 0] - self.lon
        y = northing(np.array(self.lat)) - northing(lon_lat[:, 1])
        return np.column_stack([x, y]) * self.pixels_per_degree + [self.width / 2, self.height / 2]
