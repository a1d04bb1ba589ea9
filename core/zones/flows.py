"""Origin-destination flows between towers or zones."""

import numpy as np
import pandas as pd
import shapely

from ..data.columns import codes
from ..data.counting import count_by
from ..data.layers import ContextLayer
from ..mobilicities.travel import Travel


def flows(travel: Travel, zones: ContextLayer | None = None) -> pd.DataFrame:
    """Origin, destination, trips, people and both ends' positions, largest first.

    With `zones`, an end counts in the zone that holds its tower, or its own position if a table gave one.
    Trips with an end in no zone are left out.
    """
    if zones is None:
        place, names = np.arange(len(travel.towers)), travel.towers["tower"].astype("str").to_numpy()
        lon_lat = travel.towers[["lon", "lat"]].to_numpy()
    else:
        place, names = zones.containing(travel.towers["lat"], travel.towers["lon"]), np.array(zones.labels)
        middles = shapely.point_on_surface(zones.features.geometry.to_numpy())
        lon_lat = np.column_stack([shapely.get_x(middles), shapely.get_y(middles)])
    start, end = (
        zones.containing(travel.trips[f"{side}_lat"], travel.trips[f"{side}_lon"])
        if zones and travel.is_given
        else place[codes(travel.trips[side])]
        for side in ("origin", "destination")
    )
    inside = (start >= 0) & (end >= 0)
    pair, pairs = pd.factorize((start * len(names) + end)[inside], sort=True)
    trips, people = count_by(travel.trips["person"][inside], pair, len(pairs))
    order = np.argsort(-trips, kind="stable")
    origin, destination = np.divmod(pairs[order], len(names))
    which, distinct = pd.factorize(names)
    return pd.DataFrame(
        {
            "origin": pd.Categorical.from_codes(which[origin], distinct),
            "destination": pd.Categorical.from_codes(which[destination], distinct),
            "trips": trips[order],
            "people": people[order],
            "origin_lat": lon_lat[origin, 1],
            "origin_lon": lon_lat[origin, 0],
            "destination_lat": lon_lat[destination, 1],
            "destination_lon": lon_lat[destination, 0],
        }
    )
