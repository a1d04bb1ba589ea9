"""A person's days, for their map's play button."""

import numpy as np
import pandas as pd
import shapely

from ...centres.person import Person
from ...centres.rhythm import centre_of_records
from ...centres.weighted_places import Fit
from .. import marks
from ..colours import INKED
from ..figure import Film, Layer

MOST_DAYS, MOST_STOPS = 120, 2_000


def days_of(person: Person, fit: Fit) -> tuple[list[Layer], Film | None]:
    """Each of the first days' stops, joined in order. Only the centres that a day reaches stay lit."""
    if person.clock is None:
        return [], None
    start, end = person.spans
    # A stay is a stop of every day that it lasts into.
    lasts = np.clip((end - 1e-6) // 24 - start // 24 + 1, 1, MOST_DAYS).astype(int)
    stops = pd.DataFrame(
        {"hour": start, "lat": person.lat, "lon": person.lon, "group": centre_of_records(person, fit)}
    )
    stops = stops.loc[stops.index.repeat(lasts)]
    stops = stops.assign(
        day=stops["hour"].to_numpy() // 24 + stops.groupby(level=0).cumcount().to_numpy()
    ).reset_index(drop=True)
    stops = stops.sort_values(["day", "hour"], kind="stable")
    stops = stops[stops[["day", "lat", "lon"]].diff().ne(0).any(axis=1)][:MOST_STOPS]
    frames, days = pd.factorize(stops["day"])
    stops, days = stops.assign(frame=frames)[frames < MOST_DAYS], days[:MOST_DAYS]
    if len(days) < 2:
        return [], None
    moving = stops[stops.duplicated("frame", keep=False)]
    way, way_frames = pd.factorize(moving["frame"])
    ways = shapely.linestrings(moving[["lon", "lat"]], indices=way) if len(moving) else []
    layers = [
        marks.lines("day-ways", ways, people=1, colour=INKED, size=2, opacity=0.7, frame=way_frames),
        marks.points(
            "day-stops", stops["lat"], stops["lon"], people=1, colour=INKED, size=4, frame=stops["frame"]
        ),
    ]
    labels = tuple(f"{day:%a} {day.day} {day:%b %Y}" for day in pd.to_datetime(days, unit="D"))
    levels = stops[["frame", "group"]].drop_duplicates().assign(level=1.0, people=1)
    return layers, Film("Play the days", labels, levels)
