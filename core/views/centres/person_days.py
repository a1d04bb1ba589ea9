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
    # A night's stay ends one day and begins the next.
    stops = pd.DataFrame({"day": np.append(start, end - 1e-6) // 24, "hour": np.append(start, start)})
    record = np.tile(np.arange(len(start)), 2)
    stops = stops.assign(
        lat=person.lat[record], lon=person.lon[record], group=centre_of_records(person, fit)[record]
    )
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
