"""A table of trips as `Travel`. Nothing is detected: each row that passes the filters is a trip."""

import numpy as np
import pandas as pd

from ..compute.parallel import Progress
from ..data.clock import DAY, HOUR, wall_clock
from ..data.columns import codes, instants, microseconds, person_offsets
from ..data.counting import count_by
from ..data.dataset import Dataset
from .grid import as_towers
from .params import GridParams, TripParams
from .routes import routes_of
from .travel import Travel


def given_travel(params: TripParams, grid: GridParams, part: Dataset, progress: Progress) -> Travel:
    """A trip is in the hours and dates if it starts in them."""
    rows = part.rows
    person, clock = codes(rows["person"]), wall_clock(microseconds(rows["start"]), part.timezone)
    date, hour = (clock // DAY).astype("datetime64[D]"), clock % DAY // HOUR
    opens, closes = np.array(params.dates, "datetime64[D]")
    chosen = (params.first_hour <= hour) & (hour < params.last_hour) & (opens <= date) & (date <= closes)
    used = np.bincount(person[chosen], minlength=len(part.people))
    kept = chosen & (used >= params.min_events)[person]

    routes = routes_of(rows, grid, progress)
    cell, towers = as_towers(routes.keys, grid)
    after = routes.passes.cumsum()
    trips = rows[["person", "start", "end"]].assign(
        origin=cell[after - routes.passes],
        destination=cell[after - 1],
        distance_km=routes.km.round(3),
        waypoints=routes.passes.astype(np.int32),
        own_line=routes.own_line,
        origin_lat=rows["lat"],
        origin_lon=rows["lon"],
        destination_lat=rows["end_lat"],
        destination_lon=rows["end_lon"],
    )[kept]
    waypoints = pd.DataFrame(
        {"person": rows["person"].array.repeat(routes.passes), "time": instants(routes.times), "tower": cell},
        copy=False,
    )[kept.repeat(routes.passes)]
    day, dates = pd.factorize(clock[kept] // DAY, sort=True)
    daily, active = count_by(trips["person"], day, len(dates))
    people = {"person": part.people, "events": np.diff(person_offsets(rows)), "events_used": used}
    return Travel(
        params=params,
        grid=grid,
        timezone=part.timezone,
        trips=trips.reset_index(drop=True),
        waypoints=waypoints.reset_index(drop=True),
        people=pd.DataFrame(people).assign(unseen_moves=0),
        days=pd.DataFrame(
            {"date": dates.astype("datetime64[D]").astype(str), "events": daily, "people": active}
        ),
        towers=towers.assign(people=count_by(waypoints["person"], codes(waypoints["tower"]), len(towers))[1]),
    )
