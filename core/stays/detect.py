"""Fixes to stays, as in the first stage of Infostop (Aslak and Alessandretti), with rules for phones."""

from typing import NamedTuple

import numpy as np
import pandas as pd
from numpy import float32
from numpy.typing import NDArray

from ..compute.compiled import vector_kernel, vector_step
from ..compute.parallel import batches, map_threads
from ..data.clock import HOUR
from ..data.columns import MICROSECONDS, instants, microseconds, person_offsets
from ..data.geo import KM_PER_DEGREE, Floats, Ints, unwrap
from .median import SORTED_UP_TO, add_value
from .params import StayParams

METRES_PER_DEGREE = 1000 * KM_PER_DEGREE
MINUTE = 60 * MICROSECONDS
SHORTEST_SILENCE = 10 * MINUTE
SETTLED = 2 * MINUTE
"""A younger group is someone passing, whom it is not worth waiting for."""
BRIEF_ABSENCE, STRAY_ABSENCE = 3 * MINUTE, 30 * MINUTE
WALK_M_S, LONGEST_WAY = 0.9, 40 * MINUTE
"""As the crow flies, so 1.2 along streets. Nobody walks for longer than that; they ride."""
MOST_SCATTER_M, DOUBT = 200, 2.5
"""A fix within this many stated accuracies does not show that the person has left."""
STILL_THERE = 2**62


class Rules(NamedTuple):
    """`StayParams` as the kernel takes them: metres and microseconds."""

    radius: float
    silence: float
    waking: float
    shortest_stay: int
    longest_silence: int
    phones: bool

    @classmethod
    def of(cls, params: StayParams) -> "Rules":
        phones = bool(params.phone_rules and params.silence_m)
        metres = (
            params.stay_radius_m,
            params.silence_m,
            max(1000 * params.waking_km, params.silence_m) * phones,
        )
        radius, silence, waking = map(float, metres)
        return cls(radius, silence, waking, params.stay_minutes * MINUTE, params.silence_hours * HOUR, phones)


def find_stays(fixes: pd.DataFrame, params: StayParams) -> pd.DataFrame:
    """person, start, end, lat, lon and `inferred` of each stay, from fixes sorted by person and time.

    A fix joins the running group if it is near the group's median, or if it ends a silence near
    where the silence began; docs/centres.md has the rules for phones. A group that lasts long enough is a
    stay, at its median. `inferred` is the share of it that lies in silences of over an hour, or in
    ones that end elsewhere.
    """
    times, lat, lon = microseconds(fixes["time"]), fixes["lat"].to_numpy(), fixes["lon"].to_numpy()
    rules = Rules.of(params)
    stated = fixes["accuracy"] if rules.phones and "accuracy" in fixes else pd.Series([], dtype=float32)
    accuracy = stated.to_numpy(float32)
    found = map_threads(
        lambda offsets: _stays(times, lat, lon, accuracy, offsets, rules),
        batches(person_offsets(fixes), 250_000),
    )
    first, length, inferred, stay_lat, stay_lon = np.concatenate([np.empty((0, 5)), *found]).T
    first = first.astype(np.int64)
    return pd.DataFrame(
        {
            "person": fixes["person"].array[first],
            "start": instants(times[first]),
            "end": instants(times[first] + length.astype(np.int64)),
            "lat": stay_lat,
            "lon": unwrap(stay_lon, 0),
            "inferred": inferred / length,
        }
    )


@vector_step
def _offset(lat: Floats, lon: Floats, fix: int, origin: int) -> tuple[float, float]:
    """Degrees north and east, which float32 then holds to a micrometre."""
    across = lon[fix] - lon[origin]
    return lat[fix] - lat[origin], across + (-360 if across > 180 else 360 if across < -180 else 0)


@vector_step
def _square_metres(up: float, across: float, squeeze: float) -> float:
    return (up**2 + (across * squeeze) ** 2) * METRES_PER_DEGREE**2


@vector_step
def _metres(lat: Floats, lon: Floats, fix: int, other: int, squeeze: float) -> float:
    up, across = _offset(lat, lon, fix, other)
    return np.sqrt(_square_metres(up, across, squeeze))


@vector_kernel
def _stays(
    times: Ints, lat: Floats, lon: Floats, accuracy: NDArray[float32], offsets: Ints, rules: Rules
) -> Floats:
    """Rows of first fix, length, inferred part of that, latitude and longitude."""
    rows = offsets[-1] - offsets[0]
    stays, found = np.empty((rows, 5)), 0
    norths, easts = (
        np.empty((2, rows // 2 + SORTED_UP_TO + 2), float32),
        np.empty((2, rows // 2 + SORTED_UP_TO + 2), float32),
    )
    for person in range(len(offsets) - 1):
        first, end, squeeze, squeezed_at = offsets[person], offsets[person + 1], 1.0, 1000.0
        while first < end:
            if abs(lat[first] - squeezed_at) > 1e-3:  # the cosine is slow, and barely changes in 100 m
                squeeze, squeezed_at = np.cos(np.radians(lat[first])), lat[first]
            north, east = add_value(norths, 0, float32(0)), add_value(easts, 0, float32(0))
            count, last, inferred, until, left = 1, first, 0, times[first], STILL_THERE
            for fix in range(first + 1, end):
                wait = times[fix] - times[fix - 1]
                if wait > rules.longest_silence:
                    break
                long_gone = left != STILL_THERE and times[fix] - times[last] > STRAY_ABSENCE
                if long_gone and _metres(lat, lon, fix - 1, last, squeeze) > rules.silence:
                    break  # it fell silent somewhere else
                up, across = _offset(lat, lon, fix, first)
                off = _square_metres(up - north, across - east, squeeze)
                stated = min(accuracy[fix], MOST_SCATTER_M) if len(accuracy) else 0.0
                near = off <= max(rules.radius, stated) ** 2
                if wait >= SHORTEST_SILENCE:
                    step = 0.0 if near else _metres(lat, lon, fix, last, squeeze)
                    # A phone that goes on talking has woken on its way, and that fix is no part of the stay.
                    woke = rules.phones and fix + 1 < end and times[fix + 1] - times[fix] < SHORTEST_SILENCE
                    if near or (step < rules.silence and not woke):
                        inferred += wait if wait > HOUR or not near else 0
                        near = True
                    elif step < rules.waking:
                        until = max(until, times[fix] - min(int(step / WALK_M_S * MICROSECONDS), LONGEST_WAY))
                if near:
                    north, east = (
                        add_value(norths, count, float32(up)),
                        add_value(easts, count, float32(across)),
                    )
                    count, last, until, left = count + 1, fix, times[fix], STILL_THERE
                    continue
                if off > (DOUBT * stated) ** 2 or times[fix] - times[last] > SHORTEST_SILENCE:
                    left = min(left, times[fix])
                if (
                    not rules.phones
                    or times[fix] - times[first] < SETTLED
                    or times[fix] - BRIEF_ABSENCE >= left
                ):
                    break
            if until - times[first] >= rules.shortest_stay:
                stays[found, 0], stays[found, 1] = first, until - times[first]
                stays[found, 2] = inferred + until - times[last]
                stays[found, 3], stays[found, 4] = lat[first] + north, lon[first] + east
                found += 1
            first = last + 1
            while first < end and times[first] < until:  # strays within the stay
                first += 1
    return stays[:found].copy()
