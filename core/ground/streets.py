"""A city's streets, water and parks, as a project keeps them."""

from dataclasses import dataclass, field

import geopandas as gpd

from .shapes import Bounds

# Each from bottom to top.
AREAS = ("park", "water")
LINES = ("stream", "river", "lane", "street", "main road", "motorway", "rail")
PLACES = ("city", "town", "suburb", "neighbourhood")


@dataclass(frozen=True, eq=False)
class Streets:
    """`features` has geometry in EPSG:4326, a `kind` from the three lists above, and a place's `name`.

    A project has one such item. `credit` is shown wherever it is drawn.
    """

    name: str
    credit: str
    features: gpd.GeoDataFrame = field(repr=False)
    covers: Bounds | None = None
    """The box in which its water takes the place of the shipped shoreline."""

    id = "streets"
