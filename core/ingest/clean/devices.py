"""One person's several devices. A tablet that lies at home must not pull its owner back from work."""

import numpy as np
import pandas as pd

from ...data.clock import DAY
from ...data.geo import Floats, Ints
from ..parse.values import Mask


def second_devices(person: np.ndarray, device: np.ndarray, time: Ints, lat: Floats, lon: Floats) -> Mask:
    """Of sorted rows, those logged on a day between two of a device that ranges wider on a usual day."""
    second = np.zeros(len(time), bool)
    changes = np.flatnonzero((device[1:] != device[:-1]) & (person[1:] == person[:-1]))
    own = np.flatnonzero(np.isin(person, np.unique(person[changes])))
    if not len(own):
        return second
    rows = pd.DataFrame({"time": time[own], "lat": lat[own], "lon": lon[own]})
    by_day = rows.groupby([person[own], time[own] // DAY, device[own]])
    low, high = by_day.min(), by_day.max()
    days = pd.DataFrame(
        {"first": low["time"], "last": high["time"], "range": (high - low)[["lat", "lon"]].sum(axis=1)}
    )
    days = days.rename_axis(["person", "day", "device"]).reset_index()
    days["range"] = days.groupby(["person", "device"])["range"].transform("mean")
    days = days.sort_values(["range", "device"], ascending=False)
    devices = days.groupby(["person", "day"])
    days["opens"], days["closes"] = devices["first"].cummin(), devices["last"].cummax()
    # Each device sees the span of those that range wider.
    wider = (
        days.groupby(["person", "day"])[["opens", "closes"]]
        .shift(fill_value=0)
        .sort_index()
        .to_numpy()[by_day.ngroup()]
    )
    second[own] = (time[own] >= wider[:, 0]) & (time[own] <= wider[:, 1])
    return second
