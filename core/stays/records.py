"""Every kind of dataset as records: a person was at a position, with some weight."""

from typing import Literal

import numpy as np
import pandas as pd

from ..data.clock import HOUR, wall_clock
from ..data.columns import MICROSECONDS, codes, instants, microseconds
from ..data.dataset import Dataset
from .between_trips import stays_between
from .detect import find_stays
from .params import PlaceParams, StayParams

Weighting = Literal["time", "visits", "weight"]


def weighting(dataset: Dataset, params: PlaceParams) -> Weighting:
    """What a weight stands for: hours, a count, or whatever the file's own weights mean."""
    if dataset.kind == "places":
        return "weight"
    by_visits = params.weigh_by == "visits" or (
        params.weigh_by == "automatic" and dataset.kind == "check-ins"
    )
    return "visits" if by_visits else "time"


def records_of(dataset: Dataset, stays: StayParams, params: PlaceParams) -> pd.DataFrame:
    """person, lat, lon, with start and end, or with weight where the data has no times."""
    rows = dataset.rows
    match dataset.kind:
        case "fixes":
            return find_stays(rows, stays)
        case "stays":
            return rows[["person", "start", "end", "lat", "lon"]]
        case "trips":
            return stays_between(rows, dataset.timezone, params.event_minutes)
        case "places":
            return rows[["person", "lat", "lon", "weight"]]
    start, people = microseconds(rows["time"]), codes(rows["person"])
    end = start + params.event_minutes * 60 * MICROSECONDS
    end[:-1] = np.where(people[1:] == people[:-1], np.minimum(end[:-1], start[1:]), end[:-1])
    if dataset.kind == "events" and dataset.towers is not None:
        lat, lon = (dataset.towers[axis].to_numpy()[codes(rows["tower"])] for axis in ("lat", "lon"))
    else:
        lat, lon = rows["lat"].to_numpy(), rows["lon"].to_numpy()
    return pd.DataFrame(
        {
            "person": rows["person"].array,
            "start": instants(start),
            "end": instants(end),
            "lat": lat,
            "lon": lon,
        }
    )


def hours(records: pd.DataFrame) -> np.ndarray:
    return (microseconds(records["end"]) - microseconds(records["start"])) / HOUR


def local_hours(times: pd.Series, timezone: str) -> np.ndarray:
    """Hours on the local clock since 1970 began there."""
    return wall_clock(microseconds(times), timezone) / HOUR
