"""The user's own geography: metro lines, stations, districts."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import geopandas as gpd
import numpy as np
import shapely

DRAWN_VERTICES = 2_500


@dataclass(frozen=True, eq=False)
class ContextLayer:
    """Named features in EPSG:4326, with their attributes."""

    name: str
    features: gpd.GeoDataFrame
    drawn: bool = True

    @cached_property
    def shape(self) -> Literal["points", "lines", "areas"]:
        dimension = shapely.get_dimensions(self.features.geometry.to_numpy()).max()
        return "areas" if dimension == 2 else "lines" if dimension == 1 else "points"

    @cached_property
    def sketch(self) -> Any:
        """Each feature's geometry, simplified until the layer is quick to draw."""
        shapes = self.features.geometry.to_numpy()
        west, south, east, north = shapely.total_bounds(shapes)
        for tolerance in max(east - west, north - south) / np.array([8000, 4000, 2000, 1000, 500]):
            if shapely.get_num_coordinates(shapes).sum() <= DRAWN_VERTICES:
                break
            shapes = shapely.simplify(shapes, tolerance)
        return shapes
