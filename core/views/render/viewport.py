"""Web Mercator: how a map's bounds fit a box of pixels."""

from dataclasses import dataclass

import numpy as np
import shapely

from ...data.geo import EARTH_KM, Floats, unwrap
from ..figure import Bounds, Layer

WORLD_PIXELS = 512  # at zoom 0, as deck.gl counts
MARGIN = 0.86
LAST_LATITUDE = 85.0


def _northing(lat: Floats) -> Floats:
    """Mercator's y, in degrees."""
    return np.degrees(np.arcsinh(np.tan(np.radians(np.clip(lat, -LAST_LATITUDE, LAST_LATITUDE)))))


def _latitude(northing: Floats) -> Floats:
    return np.degrees(np.arctan(np.sinh(np.radians(northing))))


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
        low, high = _northing(np.array([south, north]))
        scale = MARGIN * min(width / max(east - west, 1e-4), height / max(high - low, 1e-4))
        zoom = np.log2(scale * 360 / WORLD_PIXELS)
        return cls((west + east) / 2, float(_latitude((low + high) / 2)), float(zoom), width, height)

    @property
    def pixels_per_degree(self) -> float:
        return WORLD_PIXELS * 2**self.zoom / 360

    def km_per_pixel(self, lat: float) -> float:
        return float(np.radians(EARTH_KM) * np.cos(np.radians(lat)) / self.pixels_per_degree)

    def to_pixels(self, lon_lat: Floats) -> Floats:
        """Rows of longitude and latitude as rows of x and y, from the top left."""
        x = unwrap(lon_lat[:, 0], self.lon) - self.lon
        y = _northing(np.array(self.lat)) - _northing(lon_lat[:, 1])
        return np.column_stack([x, y]) * self.pixels_per_degree + [self.width / 2, self.height / 2]

    def to_lon_lat(self, pixels: Floats) -> Floats:
        x, y = ((pixels - [self.width / 2, self.height / 2]) / self.pixels_per_degree).T
        return np.column_stack([self.lon + x, _latitude(_northing(np.array(self.lat)) - y)])


def outlines(layer: Layer) -> tuple[list[list[Floats]], list[int]]:
    """Each single line or polygon of a layer as its runs of coordinates, and the row it came from."""
    parts, rows = shapely.get_parts(layer.rows.geometry.to_numpy(), return_index=True)
    runs = [shapely.get_rings(part) if layer.mark == "areas" else [part] for part in parts]
    return [[shapely.get_coordinates(run) for run in each] for each in runs], rows.tolist()
