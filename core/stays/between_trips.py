"""The stays that lie between a person's trips."""

import numpy as np
import pandas as pd

from ..data.clock import DAY, HOUR, wall_clock
from ..data.columns import MICROSECONDS, codes, instants, microseconds
from ..data.geo import arc_km, unit_vectors
from ..data.ways import trip_ends

SAME_PLACE_KM = 1
"""People get off at one stop, and walk to another to go back."""
LONGEST_STAY = 3 * DAY
"""A weekend at home is shorter. A longer gap more likely hides trips."""
DAY_BEGINS = 3 * HOUR
"""As in travel surveys: the hour at which fewest are on their way."""


def stays_between(rows: pd.DataFrame, timezone: str, lent_minutes: int) -> pd.DataFrame:
    """person, start, end, lat, lon and `inferred` of each stay, from trips sorted by person and start.

    An arrival and the next departure from about the same place are one stay. Every other end is a stay
    whose length is `inferred`, and which never runs into another.
    """
    person, leaves, arrives = codes(rows["person"]), microseconds(rows["start"]), microseconds(rows["end"])
    lat, lon = trip_ends(rows)
    origin, destination = unit_vectors(lat[::2], lon[::2]), unit_vectors(lat[1::2], lon[1::2])
    followed = np.append(person[1:] == person[:-1], False)
    next_leaves = np.roll(leaves, -1)
    arrives = np.where(followed, np.minimum(arrives, next_leaves), arrives)  # trips may overlap
    joined = followed & (next_leaves - arrives <= LONGEST_STAY)
    joined &= arc_km(destination, np.roll(origin, -1, axis=0)) <= SAME_PLACE_KM

    # The night goes to a day's first origin and last destination, if the day ends where it began or they
    # are in the half of the day next to it. So an office is never slept in for want of the trip home.
    day, into_day = np.divmod(wall_clock(leaves, timezone) - DAY_BEGINS, DAY)
    last = np.flatnonzero(~followed | (day != np.roll(day, -1)))
    first, dawn = np.append(0, last[:-1] + 1), leaves - into_day
    closed = arc_km(origin[first], destination[last]) <= SAME_PLACE_KM
    woke, slept = (
        first[closed | (into_day[first] < DAY // 2)],
        last[closed | ((arrives - dawn)[last] >= DAY // 2)],
    )
    lent = lent_minutes * 60 * MICROSECONDS
    since, until = leaves - lent, arrives + lent
    since[woke], until[slept] = np.minimum(since, dawn)[woke], np.maximum(until, dawn + DAY)[slept]

    clash = np.flatnonzero(followed & (until > np.roll(since, -1)))
    halfway = (arrives[clash] + leaves[clash + 1]) // 2
    until[clash] = since[clash + 1] = halfway.clip(since[clash + 1], until[clash])
    until[joined] = next_leaves[joined]

    def by_end(at_origin: np.ndarray, at_destination: np.ndarray) -> np.ndarray:
        return np.column_stack([at_origin, at_destination]).ravel()

    always = np.ones(len(rows), bool)
    stays = {
        "person": rows["person"].array.repeat(2),
        "start": instants(by_end(since, arrives)),
        "end": instants(by_end(leaves, until)),
        "lat": lat,
        "lon": lon,
        "inferred": by_end(always, ~joined).astype(float),
    }
    return pd.DataFrame(stays)[by_end(~np.roll(joined, 1), always)].reset_index(drop=True)
