"""The user's own geography: metro lines, stations, districts."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from numpy.typing import ArrayLike

from ..errors import MobilensError
from .geo import Ints

DRAWN_VERTICES = 20_000


@dataclass(frozen=True, eq=False)
class ContextLayer:
    """Named features in EPSG:4326, with their attributes."""

    name: str
    features: gpd.GeoDataFrame
    drawn: bool = True
    credit: str = ""
    """Whom its source wants named wherever it is shown."""

    @property
    def id(self) -> str:
        """A layer replaces any other of its name."""
        return self.name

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

    @cached_property
    def labels(self) -> list[str]:
        """What to call each feature: its most name-like text attribute, or its number."""
        text = self.features.select_dtypes(["str", "object"]).astype("str").fillna("")
        if text.columns.empty:
            return [f"{self.name} {number + 1}" for number in range(len(self.features))]
        columns = (column for _, column in text.items())
        return max(columns, key=lambda each: (_names_among(each), each.nunique())).tolist()

    @cached_property
    def named_zones(self) -> int:
        """How many zones it has names for."""
        has_text = not self.features.select_dtypes(["str", "object"]).columns.empty
        return _names_among(pd.Series(self.labels)) if has_text and self.shape == "areas" else 0

    def containing(self, lat: ArrayLike, lon: ArrayLike) -> Ints:
        """The number of the first feature that holds each position, or -1."""
        points = shapely.points(np.asarray(lon, float), np.asarray(lat, float))
        feature, point = shapely.STRtree(points).query(self.features.geometry.to_numpy(), "intersects")
        found = np.full(len(points), -1)
        found[point[::-1]] = feature[::-1]
        return found

    def outline_wkt(self, labels: Collection[str] = ()) -> str:
        """The features with these labels, or else all, as one area."""
        shapes = self.features.geometry.to_numpy()
        area = shapely.union_all(
            shapely.make_valid(shapes[np.isin(self.labels, list(labels)) | (not labels)])
        )
        if not area.area:
            raise MobilensError(f"{self.name} has no polygon to serve as the study area.")
        return area.wkt


def _names_among(text: pd.Series) -> int:
    """A code such as E02000001 has more digits than letters."""
    return sum(sum(map(str.isalpha, each)) > sum(map(str.isdigit, each)) for each in text.unique())
