"""Rows that put one person in two places at once. Many of them mean that people were told apart wrongly."""

import numpy as np

from ...data.clock import HOUR
from ...data.dataset import Kind
from ...data.geo import KM_PER_DEGREE, Floats, Ints, distance_km

APART_KM = {"events": 3.0}
"""A phone at rest hops between towers. For other kinds it is 1 km."""
AIRLINER_KMH, TOWN_KMH = 1200, 60
SLACK = HOUR // 12
TOO_MANY, ENOUGH = 0.3, 10
"""The share of rows, and the least number of them, at which a reading is refused."""


def clashes(
    kind: Kind, person: np.ndarray, start: Ints, end: Ints, lat: Floats, lon: Floats, kmh: int = AIRLINER_KMH
) -> float:
    """How many, of rows sorted by person and time. A leap counts half, since one stray fix makes two."""
    least = APART_KM.get(kind, 1.0)
    far = (np.abs(np.diff(lat)) + np.abs(np.diff(lon))) * KM_PER_DEGREE > least
    a = np.flatnonzero((person[1:] == person[:-1]) & (far | (kind == "trips")))
    km, waits = distance_km(lat[a], lon[a], lat[a + 1], lon[a + 1]), start[a + 1] - start[a]
    overlap = start[a + 1] < end[a] - SLACK
    if kind == "trips":
        return float((overlap | ((waits == 0) & (km > least))).sum())
    # Times that are rounded to the hour or the day say nothing of speed.
    exact = (km > least) & bool((start[a] % HOUR).any())
    at_once = (overlap & (km > least)) | (exact & (waits == 0))
    return float(at_once.sum() + (exact & ~at_once & (km * HOUR > kmh * waits)).sum() / 2)
