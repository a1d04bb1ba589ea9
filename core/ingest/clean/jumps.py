"""Fixes that no traveller could have reached."""

import math

import numpy as np

from ...compute.compiled import kernel
from ...data.clock import HOUR
from ...data.geo import EARTH_KM, KM_PER_DEGREE, Floats, Ints
from ..parse.values import Mask

LEAST_KM = 1.0
LONGEST_RUN = 5
ROUND_TRIP = 0.25
"""Of the highest speed. It takes a plane to go faster, and none is there and back within the hour."""


@kernel
def _km(lat: Floats, lon: Floats, a: int, b: int) -> float:
    north, east = math.radians(lat[b] - lat[a]), math.radians(lon[b] - lon[a])
    across = math.cos(math.radians(lat[a])) * math.cos(math.radians(lat[b])) * math.sin(east / 2) ** 2
    return 2 * EARTH_KM * math.asin(math.sqrt(min(math.sin(north / 2) ** 2 + across, 1.0)))


@kernel
def _too_fast(time: Ints, lat: Floats, lon: Floats, a: int, b: int, kmh: float) -> bool:
    reach = max(LEAST_KM, kmh * (time[b] - time[a]) / HOUR)
    return (abs(lat[b] - lat[a]) + abs(lon[b] - lon[a])) * KM_PER_DEGREE > reach and _km(
        lat, lon, a, b
    ) > reach


@kernel
def _rebounds(time: Ints, lat: Floats, lon: Floats, left: int, back: int, kmh: float) -> bool:
    return time[back] - time[left] <= HOUR and _too_fast(time, lat, lon, back - 1, back, ROUND_TRIP * kmh)


@kernel
def mark_jumps(offsets: Ints, time: Ints, lat: Floats, lon: Floats, kmh: float, jumps: Mask) -> None:
    """Mark each run of up to five fixes that leaps away too fast and comes back, and a first or last fix
    that lies too far from two that agree. A leap that lasts is kept: nothing says which side is wrong.
    """
    for person in range(len(offsets) - 1):
        first, end = offsets[person], offsets[person + 1]
        good, row = first, first + 1
        while row < end:
            if _too_fast(time, lat, lon, good, row, ROUND_TRIP * kmh):
                impossible = _too_fast(time, lat, lon, good, row, kmh)
                near, back = _km(lat, lon, good, row) / 2, row + 1
                stop = min(row + LONGEST_RUN + 1, end)
                while back < stop and _km(lat, lon, good, back) >= near:
                    back += 1
                if back < stop and (impossible or _rebounds(time, lat, lon, good, back, kmh)):
                    for wrong in range(row, back):
                        jumps[wrong] = True
                    row = back
                elif impossible and good == first and row + 1 < end:
                    jumps[first] = not _too_fast(time, lat, lon, row, row + 1, kmh)
                elif impossible and row == end - 1 and good > first:
                    jumps[row] = not _too_fast(time, lat, lon, good - 1, good, kmh)
            good, row = row, row + 1


def find_jumps(person: np.ndarray, time: Ints, lat: Floats, lon: Floats, kmh: float) -> Mask:
    jumps = np.zeros(len(time), bool)
    offsets = np.concatenate([[0], np.flatnonzero(person[1:] != person[:-1]) + 1, [len(time)]])
    frozen: list[np.ndarray] = [each.view() for each in (time, lat, lon)]
    for each in frozen:  # Numba compiles apart for arrays that are read-only, as Arrow's are
        each.flags.writeable = False
    mark_jumps(offsets, frozen[0], frozen[1], frozen[2], float(kmh), jumps)
    return jumps
