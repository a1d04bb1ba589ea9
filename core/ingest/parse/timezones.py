"""The city's time zone, and wall-clock times as instants."""

from collections import Counter
from datetime import datetime, timedelta
from zoneinfo import ZoneInfo

import numpy as np
import pandas as pd

from ...data.clock import DAY, QUARTER_HOUR
from ...data.geo import Floats, Ints
from ..limits import NeedsSetting
from ..params import zone_names


def zone_at(lat: Floats, lon: Floats, rows: Floats) -> str:
    """The zone that holds most rows, of which each position stands for some, from an offline map."""
    import tzfpy

    drawn = np.searchsorted(rows.cumsum(), (np.arange(1000) + 0.5) / 1000 * rows.sum())
    zones = Counter[str]()
    for spot, count in Counter(drawn.tolist()).items():
        zones[tzfpy.get_tz(float(lon[spot]), float(lat[spot]))] += count
    for zone in sorted(zones, key=lambda each: (-zones[each], each)):
        if zone in zone_names():
            return zone
    raise NeedsSetting("The positions lie in no known time zone.", "timezone", "ZONE")


def both_instants(wall: Ints, zone: str) -> tuple[Ints, Ints]:
    """The earlier and the later instant of each wall-clock time. They differ in the hour that repeats."""
    codes = wall // QUARTER_HOUR
    codes -= (first := codes.min() if len(codes) else 0)
    used = np.bincount(codes) > 0  # quicker than hashing, and 130 years have under 5 million
    quarters, codes = first + np.flatnonzero(used), (used.cumsum() - 1)[codes]
    clocks, info = (
        [datetime(1970, 1, 1) + timedelta(minutes=15 * n) for n in quarters.tolist()],
        ZoneInfo(zone),
    )
    before, after = (
        np.array([info.utcoffset(clock.replace(fold=fold)) for clock in clocks], "timedelta64[us]").astype(
            np.int64
        )
        for fold in (0, 1)
    )
    earlier = wall - before[codes]
    return earlier, wall - np.minimum(before, after)[codes] if (after < before).any() else earlier


def to_instants(wall: Ints, person: np.ndarray, zone: str) -> Ints:
    """In the hour that repeats, rows in file order pass to the later reading where their clock steps back."""
    earlier, later = both_instants(wall, zone)
    twice = np.flatnonzero(earlier != later)
    if not twice.size:
        return earlier
    rows = pd.DataFrame({"person": person[twice], "night": wall[twice] // DAY, "wall": wall[twice]})
    nights = [rows["person"], rows["night"]]
    step = rows.groupby(nights)["wall"].diff()
    back, forward = ((each.groupby(nights).transform("sum")) for each in (step < 0, step > 0))
    oldest_first = (back == 1) & (step < 0).groupby(nights).cummax()
    newest_first = (back > 1) & (forward == 1) & ~(step > 0).groupby(nights).cummax()
    second = twice[(oldest_first | newest_first).to_numpy()]
    earlier[second] = later[second]
    return earlier
