"""Rows that a logger dated years away from the rest of its person's."""

import numpy as np

from ...data.clock import DAY
from ...data.geo import Ints

ROLLOVER_DAYS = 1024 * 7
"""GPS counts weeks in ten bits."""
GAP, NEAR = 5 * 365 * DAY, 31 * DAY
STRAY_SHARE = 0.02


def stray_dates(person: np.ndarray, time: Ints) -> tuple[Ints, Ints]:
    """Of sorted rows: those that fit among their person's once rolled forward, and a few that fit nowhere."""
    early, stray = [np.empty(0, np.int64)], [np.empty(0, np.int64)]
    gaps = np.flatnonzero(np.diff(time) > GAP) + 1 if np.ptp(time) > GAP else early[0]
    for gap in gaps[person[gaps] == person[gaps - 1]]:
        first, end = np.searchsorted(person, person[gap]), np.searchsorted(person, person[gap], "right")
        rolled = time[first:gap] + ROLLOVER_DAYS * DAY
        fits = (rolled >= time[gap] - NEAR) & (rolled <= time[end - 1] + NEAR)
        early.append(first + np.flatnonzero(fits))
        for side in (first + np.flatnonzero(~fits), np.arange(gap, end)):
            if len(side) <= STRAY_SHARE * (end - first) and not fits.all():
                stray.append(side)
    return np.unique(np.concatenate(early)), np.unique(np.concatenate(stray))
