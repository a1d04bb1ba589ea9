"""Fixes to stays, as in the first stage of Infostop (Aslak and Alessandretti), plus the silence rule."""

import numpy as np
import pandas as pd
from numpy import float32

from ..compute.compiled import vector_kernel
from ..compute.parallel import batches, map_threads
from ..data.columns import MICROSECONDS, instants, microseconds, person_offsets
from ..data.geo import KM_PER_DEGREE, Floats, Ints, unwrap
from .median import SORTED_UP_TO, add_value
from .params import StayParams

METRES_PER_DEGREE = 1000 * KM_PER_DEGREE
SHORTEST_SILENCE = 600 * MICROSECONDS


def find_stays(fixes: pd.DataFrame, params: StayParams) -> pd.DataFrame:
    """person, start, end, lat, lon of each stay, from fixes sorted by person and time.

    A fix joins the running group if it is near the group's median, or if it ends a silence near
    where the silence began. A group that lasts long enough is a stay, at its median.
    """
    times, lat, lon = microseconds(fixes["time"]), fixes["lat"].to_numpy(), fixes["lon"].to_numpy()
    rules = (params.stay_radius_m, params.silence_m, params.stay_minutes * 60, params.silence_hours * 3600)
    found = map_threads(
        lambda offsets: _stays(times, lat, lon, offsets, *rules), batches(person_offsets(fixes), 250_000)
    )
    first, last, stay_lat, stay_lon = np.concatenate([np.empty((0, 4)), *found]).T
    first, last = first.astype(np.int64), last.astype(np.int64)
    return pd.DataFrame(
        {
            "person": fixes["person"].array[first],
            "start": instants(times[first]),
            "end": instants(times[last]),
            "lat": stay_lat,
            "lon": unwrap(stay_lon, 0),
        }
    )


@vector_kernel
def _stays(
    times: Ints,
    lat: Floats,
    lon: Floats,
    offsets: Ints,
    radius_m: int,
    silence_m: int,
    least_seconds: int,
    silence_seconds: int,
) -> Floats:
    """Rows of first fix, last fix, latitude and longitude."""
    rows = offsets[-1] - offsets[0]
    stays, found = np.empty((rows // 2, 4)), 0
    norths, easts = (
        np.empty((2, rows // 2 + SORTED_UP_TO + 2), float32),
        np.empty((2, rows // 2 + SORTED_UP_TO + 2), float32),
    )
    radius, silence = (radius_m / METRES_PER_DEGREE) ** 2, (silence_m / METRES_PER_DEGREE) ** 2
    for person in range(len(offsets) - 1):
        first, end, squeeze, squeezed_at = offsets[person], offsets[person + 1], 1.0, 1000.0
        while first < end:
            if abs(lat[first] - squeezed_at) > 1e-3:  # the cosine is slow, and barely changes in 100 m
                squeeze, squeezed_at = np.cos(np.radians(lat[first])), lat[first]
            # Positions are degrees from the group's first fix, which float32 holds to a micrometre.
            north, east = add_value(norths, 0, float32(0)), add_value(easts, 0, float32(0))
            fix, last_up, last_across = first + 1, 0.0, 0.0
            while fix < end:
                up, across = lat[fix] - lat[first], lon[fix] - lon[first]
                across += -360 if across > 180 else 360 if across < -180 else 0
                wait = times[fix] - times[fix - 1]
                if wait > silence_seconds * MICROSECONDS:
                    break
                if (up - north) ** 2 + ((across - east) * squeeze) ** 2 > radius and (
                    wait < SHORTEST_SILENCE
                    or (up - last_up) ** 2 + ((across - last_across) * squeeze) ** 2 >= silence
                ):
                    break
                north, east = (
                    add_value(norths, fix - first, float32(up)),
                    add_value(easts, fix - first, float32(across)),
                )
                fix, last_up, last_across = fix + 1, up, across
            if times[fix - 1] - times[first] >= least_seconds * MICROSECONDS:
                stays[found, 0], stays[found, 1] = first, fix - 1
                stays[found, 2], stays[found, 3] = lat[first] + north, lon[first] + east
                found += 1
            first = fix
    return stays[:found].copy()
