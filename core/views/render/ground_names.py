"""The names on the ground: of cities and neighbourhoods, and of the user's zones."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
import shapely

from ...data.geo import unwrap
from ...data.layers import ContextLayer
from ...data.place_names import gazetteer
from ...ground.streets import PLACES, Streets
from .. import marks
from ..figure import NOBODY, Bounds, Layer, Scale
from .lettering import thinned

INKS = Scale(("#39424e", "#5f6875"), dark=("#c9d1db", "#9aa5b2"))
MOST_PLACES, MOST_ZONES = 2_500, 2_500
CITY_THOUSANDS, WORLD_CITY_THOUSANDS = 400, 1_500
# What each kind of an extract's places counts as, in thousands of people.
THOUSANDS = dict(zip(PLACES, (CITY_THOUSANDS, 30, 10, 0), strict=True))
OWN_REACH = 0.05
"""Within these degrees of one of an extract's places, only the extract's names show."""
LONGEST_NAME = 32


def names_in(region: Bounds, streets: Streets | None, layers: Sequence[ContextLayer]) -> Layer:
    """Zones come first, then places by size. Each has the `zoom` from which there is room for it."""
    zones = [_zones(layer) for layer in layers if layer.drawn and layer.named_zones > 1]
    names = pd.concat([*zones, _places(region, streets)], ignore_index=True)
    names = names[names["name"].str.len() > 0]
    # A zone and the town that it is named after need one name between them.
    names = names[
        ~names.assign(**names[["lat", "lon"]].round(), name=names["name"].str.casefold()).duplicated(
            ["name", "lat", "lon"]
        )
    ]
    city = names["thousands"] >= CITY_THOUSANDS
    layer = marks.labels(
        "ground-names",
        names["lat"],
        unwrap(names["lon"], (region[0] + region[2]) / 2),
        people=NOBODY,
        text=[
            name if len(name) <= LONGEST_NAME else f"{name[: LONGEST_NAME - 1]}…" for name in names["name"]
        ],
        size=np.where(city, 13, 11),
        colour=INKS,
        value=~city,
    )
    earliest = np.interp(np.log10(names["thousands"].to_numpy(float) + 1), [0, 1.2, 2.6, 3.5], [8.5, 7, 4, 0])
    return thinned(layer, earliest)


def _places(region: Bounds, streets: Streets | None) -> pd.DataFrame:
    west, south, east, north = region
    places = gazetteer()
    near = (np.abs(unwrap(places["lon"] - (west + east) / 2, 0)) <= (east - west) / 2) & places[
        "lat"
    ].between(south, north)
    places = pd.concat(
        [places[~near & (places["thousands"] >= WORLD_CITY_THOUSANDS)], _spread(places[near], region)]
    )
    if streets and len(own := streets.features[streets.features["kind"].isin(THOUSANDS)]):
        lon, lat = shapely.get_coordinates(own.geometry.to_numpy()).T
        thousands = own["kind"].astype("str").map(THOUSANDS)
        own = pd.DataFrame({"name": own["name"], "lat": lat, "lon": lon, "thousands": thousands})
        spots = shapely.points(places[["lon", "lat"]].to_numpy())
        covered = np.isin(
            np.arange(len(spots)),
            shapely.STRtree(shapely.points(lon, lat)).query(spots, "dwithin", OWN_REACH)[0],
        )
        places = pd.concat([_spread(own, region), places[~covered]])
    return places.sort_values("thousands", ascending=False, kind="stable")


def _spread(places: pd.DataFrame, region: Bounds) -> pd.DataFrame:
    """If there are too many: the large ones, and the small ones near the middle."""
    west, south, east, north = region
    away = np.hypot(unwrap(places["lon"] - (west + east) / 2, 0), places["lat"] - (south + north) / 2)
    return places.iloc[np.argsort((away**2 / (places["thousands"] + 1)).to_numpy())[:MOST_PLACES]]


def _zones(layer: ContextLayer) -> pd.DataFrame:
    shapes = layer.features.geometry.to_numpy()
    largest = np.argsort(-np.nan_to_num(shapely.area(shapes)), kind="stable")[:MOST_ZONES]
    at, found = shapely.get_coordinates(shapely.point_on_surface(shapes[largest]), return_index=True)
    names = np.array(layer.labels)[largest[found]]
    return pd.DataFrame({"name": names, "lat": at[:, 1], "lon": at[:, 0], "thousands": THOUSANDS["town"]})
