"""Small datasets built straight from values."""

import numpy as np
import pandas as pd
import shapely

from mobilens.core.data.dataset import Dataset
from mobilens.core.data.geo import from_plane

ORIGIN = (55.7, 12.5)
MONDAY = pd.Timestamp("2024-01-01", tz="UTC")


def dataset_of(kind, *, person="a", east_km=0.0, north_km=0.0, origin=ORIGIN, timezone="UTC", **columns):
    """Positions are km from the origin; `time`, `start` and `end` are hours from a Monday's midnight, UTC."""
    rows = pd.DataFrame({"person": person, "east": east_km, "north": north_km, **columns})
    rows["lat"], rows["lon"] = from_plane(rows.pop("east"), rows.pop("north"), origin)
    times = [name for name in ("time", "start", "end") if name in rows]
    for name in times:
        rows[name] = (MONDAY + pd.to_timedelta(np.round(rows[name] * 3600), unit="s")).dt.as_unit("us")
    rows["person"] = rows["person"].astype("category")
    rows = rows.sort_values(["person", *times], kind="stable", ignore_index=True)
    return Dataset(kind=kind, rows=rows, timezone=timezone)


def trips_of(*trips, person="a", timezone="UTC", **columns):
    """Each trip is start, end, and the km east and north of its origin and of its destination, in order."""
    start, end, east, north, end_east, end_north = np.array(trips, float).T
    end_lat, end_lon = from_plane(end_east, end_north, ORIGIN)
    ends = {"east_km": east, "north_km": north, "end_lat": end_lat, "end_lon": end_lon}
    return dataset_of("trips", person=person, timezone=timezone, start=start, end=end, **ends, **columns)


def line_through(*points):
    """WKB, from km east and north."""
    return shapely.LineString(np.column_stack(from_plane(*np.transpose(points), ORIGIN)[::-1])).wkb


def riders(people=12, days=3):
    """Trips to town and back. Odd people live 12 km north; even ones 12 km east, and go in by a bend."""
    trips, person, line = [], [], []
    for number in range(people):
        home = (0, 12) if number % 2 else (12, 0)
        for hour in range(0, 24 * days, 24):
            trips += [(hour + 8, hour + 9, *home, 0, 0), (hour + 17, hour + 18, 0, 0, *home)]
            line += [None if number % 2 else line_through(home, (6, -6), (0, 0)), None]
            person += [f"p{number:02}"] * 2
    return trips_of(*trips, person=person, line=line)


def commuters(ids, days=28, seed=0):
    """Stays of people who sleep at the origin, work 15 km east on weekdays, and run errands near both."""
    random, stays = np.random.default_rng(seed), []
    for person in ids:
        for day in range(days):
            base = 15 * (day % 7 < 5)
            plan = [(0, 8, 0, 0), (9, 16, base, 0), (16, 17, *random.normal([base, 0], 0.7))]
            plan += [(18, 19, *random.normal(0, 0.7, 2)), (19, 24, 0, 0)]
            stays += [
                (person, 24 * day + start, 24 * day + end, east, north) for start, end, east, north in plan
            ]
    return dataset_of(
        "stays", **pd.DataFrame(stays, columns=["person", "start", "end", "east_km", "north_km"])
    )
