"""What to call a position: by the user's zones, or else by the neighbourhoods and towns of GeoNames."""

from collections import Counter
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from .geo import EARTH_KM, Floats, Ints, distance_km, mean_position, to_plane, unit_vectors, unwrap
from .layers import ContextLayer

TOWNS_CREDIT = "Place names: GeoNames, CC BY 4.0"
COMPASS = np.array(["east", "north-east", "north", "north-west", "west", "south-west", "south", "south-east"])
NEAR_KM, NEIGHBOURHOOD_KM, OUTSKIRTS_KM, CITY_KM, REMOTE_KM = 4, 6, 8, 40, 100
THOUSANDS_A_KM2 = 2
"""Gives a city its reach from its population."""
TOWN_THOUSANDS = 15


@cache
def gazetteer(least_thousands: int = 0) -> pd.DataFrame:
    """name, lat, lon and thousands of people, largest first. scripts/build_gazetteer.py writes the file."""
    filters = [("thousands", ">=", least_thousands)]
    places = pd.read_parquet(Path(__file__).with_name("gazetteer.parquet"), filters=filters)
    places[["lat", "lon"]] = places[["lat", "lon"]] / 1000
    return places.sort_values("thousands", ascending=False, kind="stable", ignore_index=True)


@cache
def _tree(least_thousands: int) -> Any:
    from scipy.spatial import KDTree

    places = gazetteer(least_thousands)
    return KDTree(EARTH_KM * unit_vectors(places["lat"], places["lon"]), balanced_tree=False)


def _nearest(lat: Floats, lon: Floats, count: int, least_thousands: int = 0) -> tuple[Floats, Ints, Floats]:
    """The km to each position's nearest places, their rows, and their thousands of people."""
    km, rows = _tree(least_thousands).query(EARTH_KM * unit_vectors(lat, lon), np.arange(count) + 1)
    return km, rows, gazetteer(least_thousands)["thousands"].to_numpy()[rows]


def thousands_near(lat: Floats, lon: Floats) -> Floats:
    """The people of the towns within a city's reach of each of a few positions."""
    towns = gazetteer(TOWN_THOUSANDS)
    towns = towns[np.isin(np.rint(towns["lat"]), np.rint(lat)[:, None] + [-1, 0, 1])]
    km = distance_km(lat[:, None], lon[:, None], towns["lat"].to_numpy(), towns["lon"].to_numpy())
    return np.where(km < CITY_KM, towns["thousands"], 0).sum(axis=1)


def _side(east: Floats, north: Floats) -> Any:
    return COMPASS[np.rint(np.arctan2(north, east) / (np.pi / 4)).astype(int)]


def place_names(lat: ArrayLike, lon: ArrayLike, zones: ContextLayer | None = None) -> list[str]:
    """Such as `Haidian`. Where no place is near: `North Austin` in a city, `North of Manor` outside."""
    lats, lons = (np.atleast_1d(np.asarray(each, float)) for each in (lat, lon))
    km, rows, thousands = _nearest(lats, lons, 8)
    reach = np.sqrt(thousands / THOUSANDS_A_KM2 / np.pi)
    near = km[:, 0] <= np.where(thousands[:, 0], NEAR_KM, NEIGHBOURHOOD_KM)
    chosen = np.arange(len(lats)), np.where(near, 0, (km <= reach).argmax(axis=1))
    places, km, reach = gazetteer().iloc[rows[chosen]], km[chosen], reach[chosen]
    east = unwrap(lons - places["lon"].to_numpy(), 0) * np.cos(np.radians(lats))
    side = np.char.capitalize(_side(east, lats - places["lat"].to_numpy()))
    before = np.where(
        near | ((km > reach) & (km <= OUTSKIRTS_KM)),
        "",
        np.char.add(side, np.where(km <= reach, " ", " of ")),
    )
    before = np.where(near & (reach > 2 * NEAR_KM), "Central ", before)
    names = before.astype(object) + places["name"].to_numpy(object)
    for at in np.flatnonzero(km > REMOTE_KM):
        names[at] = f"{lats[at]:.1f}°, {lons[at]:.1f}°"
    if zones is not None:
        own = np.array([*zones.labels, ""], object)[zones.containing(lats, lons)]
        names = np.where(own != "", own, names)
    return names.tolist()


def city_names(lat: ArrayLike, lon: ArrayLike) -> list[str]:
    """The city that each position belongs to, by size and nearness, or else the nearest village."""
    lats, lons = (np.atleast_1d(np.asarray(each, float)) for each in (lat, lon))
    km, rows, thousands = _nearest(lats, lons, 100, TOWN_THOUSANDS)
    pull = thousands / (km + 10) ** 2 * (km <= CITY_KM)
    names = gazetteer(TOWN_THOUSANDS)["name"].to_numpy(object)[
        rows[np.arange(len(lats)), pull.argmax(axis=1)]
    ]
    if (rural := ~pull.any(axis=1)).any():
        km, rows, _ = _nearest(lats[rural], lons[rural], 1)
        villages = gazetteer()["name"].to_numpy(object)[rows[:, 0]]
        names[rural] = np.where(km[:, 0] <= REMOTE_KM, villages, place_names(lats[rural], lons[rural]))
    return names.tolist()


def told_apart(names: Sequence[str], lat: Floats, lon: Floats) -> list[str]:
    """Names that repeat get the side that each lies on, and failing that a number."""
    told = list(names)
    for name in (name for name, count in Counter(names).items() if count > 1):
        same = [at for at, each in enumerate(names) if each == name]
        sides = _side(*to_plane(lat[same], lon[same], mean_position(lat[same], lon[same]))).tolist()
        for number, (at, side) in enumerate(zip(same, sides, strict=True)):
            told[at] += (
                f" ({side})" if sides.count(side) == 1 else f" ({side} {sides[: number + 1].count(side)})"
            )
    return told


def named_rows(table: pd.DataFrame, names: Sequence[str]) -> pd.DataFrame:
    """A table of person, lat and lon with these as its `name`, no two of one person's alike."""
    told, lat, lon = np.array(names, object), table["lat"].to_numpy(), table["lon"].to_numpy()
    keys = pd.DataFrame({"person": table["person"].to_numpy(), "name": told})
    repeated = keys[keys.duplicated(keep=False)]
    for rows in repeated.groupby(["person", "name"], sort=False).indices.values():
        rows = repeated.index.to_numpy()[rows]
        told[rows] = told_apart(told[rows].tolist(), lat[rows], lon[rows])
    return table.assign(name=pd.array(told, "str"))
