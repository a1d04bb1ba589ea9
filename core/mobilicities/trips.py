"""Trip detection over a whole log. Each person's result depends on their own events and the towers only."""

from datetime import date
from functools import partial
from typing import Any

import numpy as np
import pandas as pd

from ..compute.compiled import kernel
from ..compute.parallel import Progress, batches, map_threads, unwatched
from ..data.columns import codes, instants, microseconds, person_offsets
from ..data.dataset import Dataset
from ..data.geo import Floats, Ints
from .given import given_travel
from .grid import as_events, grid_for
from .params import GridParams, MatrixParams, TripParams
from .rules import Rules
from .segments import Work, segment_day
from .towers import left_out, sites_of
from .travel import Travel, merge_travel

BATCH_EVENTS = 400_000
MINUTE = 60_000_000


def local_span(times: Ints, timezone: str) -> tuple[date, date]:
    first, last = instants(np.array([times.min(), times.max()])).tz_convert(timezone).date
    return first, last


def day_windows(times: Ints, timezone: str, params: TripParams) -> tuple[pd.DatetimeIndex, Ints, Ints]:
    """The chosen local dates that the times span, and the instants at which each opens and closes."""
    first, last = local_span(times, timezone)
    dates = pd.date_range(max(first, params.dates[0]), min(last, params.dates[1]), unit="us")

    def at_hour(hour: int) -> Ints:
        clock = (dates + pd.Timedelta(hours=hour)).as_unit("us")
        return clock.tz_localize(
            timezone, ambiguous=np.ones(len(dates), bool), nonexistent="shift_forward"
        ).asi8

    return dates, at_hour(params.first_hour), at_hour(params.last_hour)


def discarding_for(dataset: Dataset, params: MatrixParams) -> MatrixParams | None:
    """Just the settings that say which towers' events detection must not see, if any."""
    if dataset.kind != "events" or params.indoor_stops or not params.drop_indoor:
        return None
    return MatrixParams(indoor_words=params.indoor_words, metro_words=params.metro_words)


def outdoor_events(log: Dataset, discarding: MatrixParams | None) -> pd.DataFrame:
    return log.rows[~left_out(log.towers, discarding)[codes(log.rows["tower"])]] if discarding else log.rows


@kernel
def _person_days(times: Ints, offsets: Ints, opens: Ints, closes: Ints) -> Ints:
    """Rows of person, day, first event and end, for each day on which someone has an event."""
    found, count = np.empty((offsets[-1] - offsets[0], 4), np.int64), 0
    for person in range(len(offsets) - 1):
        event, stop = offsets[person], offsets[person + 1]
        while event < stop:
            day = np.searchsorted(closes, times[event], "right")
            if day == len(closes):
                break
            while event < stop and times[event] < opens[day]:
                event += 1
            first = event
            while event < stop and times[event] < closes[day]:
                event += 1
            if event > first:
                found[count, 0], found[count, 1], found[count, 2], found[count, 3] = person, day, first, event
                count += 1
    return found[:count].copy()


@kernel
def _segment_days(
    times: Ints, towers: Any, all_sites: Floats, days: Ints, rules: Rules, work: Work
) -> tuple[Ints, Floats, Ints, Ints]:
    """Trips, as in `Work`, and their lengths; unseen moves of each day; people seen by each tower."""
    most = (days[:, 3] - days[:, 2]).sum()
    trips, lengths, count = np.empty((most, 4), np.int64), np.empty(most), 0
    unseen, seen_by = np.zeros(len(days), np.int64), np.zeros(len(all_sites), np.int64)
    last_seen = np.full(len(all_sites), -1)
    minutes, sites = np.empty(len(work.km)), np.empty((len(work.km), 4))
    for day in range(len(days)):
        person, first, events = days[day, 0], days[day, 2], days[day, 3] - days[day, 2]
        for event in range(events):
            tower = towers[first + event]
            minutes[event] = (times[first + event] - times[first]) / MINUTE
            for column in range(4):
                sites[event, column] = all_sites[tower, column]
            seen_by[tower] += last_seen[tower] != person
            last_seen[tower] = person
        found, unseen[day] = segment_day(minutes[:events], sites[:events], rules, work)
        for trip in range(found):
            for column in range(4):
                trips[count, column] = first + work.trips[trip, column]
            lengths[count] = work.km[work.trips[trip, 1]] - work.km[work.trips[trip, 0]]
            count += 1
    return trips[:count].copy(), lengths[:count].copy(), unseen, seen_by


def detect_trips(
    dataset: Dataset,
    params: TripParams | None = None,
    grid: GridParams | None = None,
    discarding: MatrixParams | None = None,
    progress: Progress = unwatched,
) -> Travel:
    """Everyone's trips and waypoints. GPS fixes go through `grid` first, and a table's trips are as given."""
    params = params or TripParams()
    if dataset.kind == "trips":
        work = partial(given_travel, params, grid or GridParams())
    else:
        work = partial(_detect_in_part, params, grid_for(dataset, grid), discarding)
    return merge_travel(dataset.map(work, progress))


def _detect_in_part(
    params: TripParams,
    grid: GridParams | None,
    discarding: MatrixParams | None,
    part: Dataset,
    progress: Progress,
) -> Travel:
    log = as_events(part, grid)
    assert log.towers is not None
    rows = outdoor_events(log, discarding)
    offsets, times, towers = person_offsets(rows), microseconds(rows["time"]), codes(rows["tower"])
    dates, opens, closes = day_windows(microseconds(log.rows["time"]), log.timezone, params)
    sites, rules = sites_of(log.towers, params.hop_km, grid), Rules.of(params)

    def segment_batch(batch: Ints) -> tuple[Any, ...]:
        days = _person_days(times, batch, opens, closes)
        used = np.bincount(days[:, 0], days[:, 3] - days[:, 2], len(batch) - 1).astype(np.int64)
        days = days[used[days[:, 0]] >= params.min_events]
        person, day, sizes = days[:, 0], days[:, 1], days[:, 3] - days[:, 2]
        work = Work.sized(sizes.max(initial=0))
        trips, lengths, unseen, seen_by = _segment_days(times, towers, sites, days, rules, work)
        daily = np.array(
            [np.bincount(day, sizes, len(dates)), np.bincount(day, minlength=len(dates))], np.int64
        )
        return trips, lengths, used, np.bincount(person, unseen, len(used)).astype(np.int64), daily, seen_by

    parts = list(zip(*map_threads(segment_batch, batches(offsets, BATCH_EVENTS), progress), strict=True))
    ends, lengths, used, unseen = map(np.concatenate, parts[:4])
    (events, active), seen_by = np.sum(parts[4], axis=0), np.sum(parts[5], axis=0)
    start, end, origin, destination = ends.T
    within = end - start - 1
    waypoints = np.repeat(start + 1 - (within.cumsum() - within), within) + np.arange(within.sum())
    trips = {
        "person": rows["person"].array.take(start),
        "start": instants(times[start]),
        "end": instants(times[end]),
        "origin": rows["tower"].array.take(origin),
        "destination": rows["tower"].array.take(destination),
        "distance_km": lengths.round(3),
        "waypoints": within.astype(np.int32),
    }
    logged = np.diff(person_offsets(log.rows))
    people = {"person": log.people, "events": logged, "events_used": used, "unseen_moves": unseen}
    days = pd.DataFrame({"date": dates.strftime("%Y-%m-%d"), "events": events, "people": active})
    return Travel(
        params=params,
        grid=grid,
        timezone=log.timezone,
        trips=pd.DataFrame(trips, copy=False),
        waypoints=rows[["person", "time", "tower"]].take(waypoints).reset_index(drop=True),
        people=pd.DataFrame(people),
        days=days[days["events"] > 0].reset_index(drop=True),
        towers=log.towers.assign(people=seen_by),
    )
