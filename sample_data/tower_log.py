"""A billing log of people who travel along the city's patterns, with the truth behind it."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from .city import City
from .networks import ROUTE_POINTS
from .plane import Floats, Ints, instants, length_km, midnights, polar

ROUTES_EACH = 5  # the first is the commute
FIRST_HOUR, LAST_HOUR = 6.0, 24.0
# A phone's apparent offset is log-normal: median 260 m, one in ten past 520 m, one in a hundred past 930 m.
OFFSET_KM, OFFSET_SPREAD = 0.259, 0.55
SILENT_DAYS, LOST_EVENTS = 0.07, 0.02
# Of people: those logged only when they use the phone, those seen on a few days, and those on a long holiday.
SPARSE, THIN, ON_HOLIDAY = 0.15, 0.15, 0.1


@dataclass(frozen=True, eq=False, kw_only=True)
class Log:
    """`events` (person, time, tower) is the log; the rest is planted truth.

    `moving` says whether each event fell during a trip. `trips` has person, start, end, pattern and
    distance_km, in a straight line. `people` has person and pattern. `profiles` counts the moving
    events of each pattern at each tower.
    """

    events: pd.DataFrame
    moving: np.ndarray
    trips: pd.DataFrame
    people: pd.DataFrame
    profiles: Ints


def _choose_routes(city: City, people: int, rng: np.random.Generator) -> tuple[Floats, Ints]:
    """Each person's routes from home, and their patterns. Some errands are local whatever the commute."""
    from scipy.spatial import KDTree

    pool = np.concatenate([each.routes for each in city.patterns])
    owner = np.repeat(np.arange(len(city.patterns)), [len(each.routes) for each in city.patterns])
    chance = np.array([each.share for each in city.patterns])[owner]
    commute = rng.choice(len(pool), people, p=chance / chance.sum())
    home = rng.normal(pool[commute, 0, :2], 0.25)

    def starting_near(homes: Floats, among: Ints) -> Ints:
        nearest = KDTree(pool[among, 0, :2]).query(homes, 12)[1]
        return among[rng.permuted(nearest, axis=1)[:, :ROUTES_EACH]]

    chosen = starting_near(home, np.flatnonzero(np.array([each.local for each in city.patterns])[owner]))
    for pattern in np.unique(owner[commute]):
        members = owner[commute] == pattern
        chosen[members, :-2] = starting_near(home[members], np.flatnonzero(owner == pattern))[:, :-2]
    chosen[:, 0] = commute
    routes = pool[chosen]
    fade = np.clip(1 - np.arange(ROUTE_POINTS) / 8, 0, 1)[:, None]
    routes[..., :2] += (home[:, None] - routes[:, :, 0, :2])[:, :, None] * fade
    return routes.reshape(-1, ROUTE_POINTS, 3), owner[chosen].ravel()


def _plan_days(
    city: City, routes: Floats, patterns: Ints, weekend: np.ndarray, rng: np.random.Generator
) -> tuple[Ints, Floats, Floats]:
    """Route, departure hour and hours taken of each person-day's four trips: out and back, twice.

    A trip that is not made departs at infinity.
    """
    days = len(weekend)
    first_route = np.repeat(np.arange(0, len(routes), ROUTES_EACH), days * ROUTES_EACH // len(routes))
    works = ~weekend & (rng.random(days) < 0.8)
    errands = first_route[:, None] + rng.integers(1, ROUTES_EACH, (days, 2))
    route = np.column_stack([np.where(works, first_route, errands[:, 0]), errands[:, 1]]).repeat(2, axis=1)
    speed = np.array([each.speed_kmh for each in city.patterns])[patterns]
    hours = (length_km(routes[..., :2]) / speed)[route] * rng.uniform(0.85, 1.2, (days, 4))
    usual = np.array([each.departure_hour for each in city.patterns])[patterns[first_route]]
    leaves = np.where(works, usual - 0.9 + rng.gamma(3, 0.33, days), rng.normal(12.2, 1.6, days).clip(7, 17))
    dwell = 1.25 + rng.gamma(2, 0.55, (days, 3))
    dwell[:, 0] = np.where(works, rng.normal(9, 0.9, days), dwell[:, 0] + 0.5)
    start = leaves[:, None] + np.pad((hours[:, :3] + dwell).cumsum(axis=1), ((0, 0), (1, 0)))
    wanted = rng.random((days, 2)) < np.where(works[:, None], [1, 0.5], [0.8, 0.4])
    made = np.logical_and.accumulate(wanted & ((start + hours)[:, 1::2] < LAST_HOUR - 0.6), axis=1)
    return route, np.where(made.repeat(2, axis=1), start, np.inf), hours


def _absences(people: int, days: int, rng: np.random.Generator) -> np.ndarray:
    """People × days on which they are not in the city: nearly all for visitors, a run for holidaymakers."""
    kind, day = rng.random((people, 1)), np.arange(days)
    leaves = np.where(kind < THIN, rng.integers(1, 4, (people, 1)), rng.integers(0, days, (people, 1)))
    away = np.where(kind < THIN, days, np.where(kind < THIN + ON_HOLIDAY, days // 2, 0))
    return (day >= leaves) & (day < leaves + away)


def _simulate(
    city: City,
    ids: range,
    days: int,
    cycle_minutes: tuple[float, float],
    faults: bool,
    rng: np.random.Generator,
) -> Log:
    routes, patterns = _choose_routes(city, len(ids), rng)
    person_of, date_of = np.divmod(np.arange(len(ids) * days), days)
    weekend, midnight = date_of % 7 >= 5, midnights(days)[date_of]
    route, start, hours = _plan_days(city, routes, patterns, weekend, rng)
    silent = (rng.random(len(weekend)) < SILENT_DAYS * (1 + 2 * weekend)) & (date_of > 0)
    if faults:
        silent |= _absences(len(ids), days, rng).ravel() & (date_of > 0)
    start[silent] = np.inf

    cycle = rng.uniform(*cycle_minutes, len(ids))[person_of] / 60
    counts = np.where(silent, 0, (LAST_HOUR - FIRST_HOUR) // cycle).astype(int)
    day = np.repeat(np.arange(len(counts)), counts)
    tick = np.arange(len(day)) - (counts.cumsum() - counts)[day] + rng.uniform(0, 0.5, len(day))
    hour = FIRST_HOUR + (tick + rng.uniform(0, 0.5, len(counts))[day]) * cycle[day]
    kept = rng.random(len(day)) > LOST_EVENTS
    if faults:
        heard = np.where(rng.random(len(ids)) < SPARSE, rng.uniform(0.1, 0.5, len(ids)), 1)
        kept &= rng.random(len(day)) < heard[person_of[day]]
    day, hour = day[kept], hour[kept]

    leg = sum(hour >= start[:, later][day] for later in (1, 2, 3))
    trip = 4 * day + leg
    done = np.clip((hour - start.ravel()[trip]) / hours.ravel()[trip], 0, 1)
    moving = (done > 0) & (done < 1)
    point = np.rint(np.where(leg % 2, 1 - done, done) * (ROUTE_POINTS - 1)).astype(int)
    where = routes[route.ravel()[trip], point]
    offset = polar(
        rng.lognormal(np.log(OFFSET_KM), OFFSET_SPREAD, len(day)), rng.uniform(0, 2 * np.pi, len(day))
    )
    tower = city.tower_at(where[:, :2] + offset, where[:, 2] > 0.5)

    people = pd.CategoricalDtype([f"P{number:07d}" for number in ids])
    names = np.array([each.name for each in city.patterns])
    profiles = np.zeros((len(names), len(city.towers)), np.int64)
    np.add.at(profiles, (patterns[route.ravel()[trip[moving]]], tower[moving]), 1)
    made, trip_day = np.isfinite(start), np.isfinite(start).nonzero()[0]
    events = {
        "person": pd.Categorical.from_codes(person_of[day], dtype=people),
        "time": instants(midnight[day] + 3600 * hour),
        "tower": pd.Categorical.from_codes(tower, city.towers["tower"]),
    }
    trips = {
        "person": pd.Categorical.from_codes(person_of[trip_day], dtype=people),
        "start": instants(midnight[trip_day] + 3600 * start[made]),
        "end": instants(midnight[trip_day] + 3600 * (start + hours)[made]),
        "pattern": pd.Categorical.from_codes(patterns[route[made]], names),
        "distance_km": length_km(routes[:, [0, -1], :2])[route[made]],
    }
    return Log(
        events=pd.DataFrame(events),
        moving=moving,
        trips=pd.DataFrame(trips),
        people=pd.DataFrame({"person": people.categories, "pattern": names[patterns[::ROUTES_EACH]]}),
        profiles=profiles,
    )


def simulate_log(
    city: City,
    people: int = 3000,
    days: int = 14,
    seed: int = 0,
    *,
    cycle_minutes: tuple[float, float] = (15, 30),
    faults: bool = False,
) -> Log:
    """A log in which each phone is billed at its own steady cycle, drawn from `cycle_minutes`.

    With `faults`, as in the sample, some phones are logged only now and then, and some people are seen on
    a few days only or go on a long holiday.
    """
    return _simulate(city, range(people), days, cycle_minutes, faults, np.random.default_rng([seed, 0]))


def simulate_log_chunks(
    city: City, people: int, days: int, seed: int = 0, *, cycle_minutes: tuple[float, float] = (15, 30)
) -> Iterator[Log]:
    """A log of any size, as logs of different people with about a million events each."""
    size = max(1, int(1000 * np.mean(cycle_minutes) / days))
    for first in range(0, people, size):
        ids = range(first, min(first + size, people))
        yield _simulate(city, ids, days, cycle_minutes, False, np.random.default_rng([seed, first]))
