"""Where a cohort's centres lie: by grid cell, as flows, and by home zone."""

import numpy as np
import pandas as pd

from ..centres.groups import shares_by
from ..data.geo import from_plane, mean_position, to_plane
from ..data.layers import ContextLayer


def in_cells(centres: pd.DataFrame, cell_km: float) -> pd.DataFrame:
    """The centres, each moved to the middle of its square cell."""
    # A round origin: the exact mean of a few people's homes would be personal too.
    lat, lon = np.round(mean_position(centres["lat"], centres["lon"]))
    east, north = (
        (km // cell_km + 0.5) * cell_km for km in to_plane(centres["lat"], centres["lon"], (lat, lon))
    )
    lats, lons = from_plane(east, north, (lat, lon))
    return centres.assign(lat=lats, lon=lons)


def people_by_position(centres: pd.DataFrame) -> pd.DataFrame:
    """lat, lon, people: how many people have a centre there. Busiest first."""
    return (
        centres.drop_duplicates(["person", "lat", "lon"])
        .value_counts(["lat", "lon"])
        .rename("people")
        .reset_index()
    )


def first_to_second(centres: pd.DataFrame) -> pd.DataFrame:
    """lat, lon, to_lat, to_lon, people: how many have their first and second centres there. Busiest first."""
    first, second = (centres.loc[centres["centre"] == number, ["person", "lat", "lon"]] for number in (1, 2))
    pairs = first.merge(second.rename(columns={"lat": "to_lat", "lon": "to_lon"}), on="person")
    return pairs.value_counts(["lat", "lon", "to_lat", "to_lon"]).rename("people").reset_index()


def share_by_home_zone(people: pd.DataFrame, zones: ContextLayer) -> pd.DataFrame:
    """The polycentric share by the zone of each person's home; `group` numbers the zones."""
    zone = pd.Series(zones.containing(people["home_lat"], people["home_lon"]), people.index)
    table = shares_by((people["k"] > 1)[zone >= 0], zone[zone >= 0])
    return table.assign(zone=[zones.labels[number] for number in table["group"]])
