"""One person's day under any detection settings, to check them before they are applied to everyone."""

from dataclasses import dataclass
from itertools import compress

import numpy as np
import pandas as pd

from ..data.columns import codes, microseconds
from ..data.dataset import Dataset
from ..errors import MobilensError
from .grid import as_events, grid_for
from .params import PERIODS, MobilicitySettings
from .rules import Rules
from .segments import CLASSES, Work, classes, segment_day
from .towers import sites_of
from .trips import MINUTE, day_windows, discarding_for, outdoor_events


@dataclass(frozen=True, eq=False, kw_only=True)
class PersonDay:
    """`events` has time, hour, tower, lat, lon, km, raw_km (with hops), corner, kind and trip (or 0)."""

    person: str
    events: pd.DataFrame
    trips: int
    unseen_moves: int


def days_of(log: Dataset, settings: MobilicitySettings) -> dict[str, pd.DataFrame]:
    """One person's events on each local date that has some in the chosen hours, dates and weekdays."""
    rows = outdoor_events(log, discarding_for(log, settings.matrix))
    times = microseconds(rows["time"])
    dates, opens, closes = day_windows(microseconds(log.rows["time"]), log.timezone, settings.trips)
    chosen = dates.day_of_week.isin(PERIODS[settings.matrix.period][1])
    spans = zip(
        dates.strftime("%Y-%m-%d"), times.searchsorted(opens), times.searchsorted(closes), strict=True
    )
    return {date: rows.iloc[first:end] for date, first, end in compress(spans, chosen) if end > first}


def segment_person_day(dataset: Dataset, person: str, date: str, settings: MobilicitySettings) -> PersonDay:
    """The same detection as `detect_trips`, with each event's class and the simplified line."""
    grid, params = grid_for(dataset, settings.grid), settings.trips
    log = as_events(dataset.person(person), grid)
    assert log.towers is not None
    if (rows := days_of(log, settings).get(date)) is None:
        raise MobilensError(f"This person has no event on {date} in the chosen hours.")
    times, towers = microseconds(rows["time"]), codes(rows["tower"])
    sites, work = sites_of(log.towers, params.hop_km, grid)[towers], Work.sized(len(rows))
    count, unseen = segment_day((times - times[0]) / MINUTE, sites, Rules.of(params), work)
    trip = np.zeros(len(rows), int)
    for number, (first, last, *_) in enumerate(work.trips[:count], 1):
        trip[first : last + 1] = number
    clock = rows["time"].dt.tz_convert(log.timezone).dt
    events = rows[["time", "tower"]].assign(
        hour=clock.hour + clock.minute / 60 + clock.second / 3600,
        lat=log.towers["lat"].to_numpy()[towers],
        lon=log.towers["lon"].to_numpy()[towers],
        km=work.km,
        raw_km=np.append(0, np.linalg.norm(np.diff(sites[:, :3], axis=0), axis=1).cumsum()),
        corner=work.corner,
        kind=np.array(CLASSES)[classes(len(rows), work.trips[:count])],
        trip=trip,
    )
    return PersonDay(person=person, events=events.reset_index(drop=True), trips=count, unseen_moves=unseen)
