"""One person-day: the simplified line of distance against time, its trips and its event classes."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..compute.compiled import kernel
from ..data.geo import Floats, Ints
from .hops import accumulate, apart, at, find_visits
from .rules import Rules

CLASSES = ("stationary", "trip start", "within-trip", "trip end")
STATIONARY, START, WITHIN, END = range(4)

SETTLED_EVENTS, HEAD_START = 6, 0.3


class Work(NamedTuple):
    """Room for one day. `trips` rows are the start, end, origin and destination events."""

    km: Floats
    corner: NDArray[np.bool_]
    trips: Ints
    starts: Ints
    visits: Floats
    visit_of: Ints

    @classmethod
    def sized(cls, events: int) -> "Work":
        starts, visit_of = np.empty((2, events + 1), np.int64)
        trips, visits = np.empty((events, 4), np.int64), np.empty((events, 4))
        return cls(np.empty(events), np.empty(events, bool), trips, starts, visits, visit_of)


@kernel
def simplify(minutes: Floats, km: Floats, tolerance: float, corner: NDArray[np.bool_]) -> None:
    """Douglas-Peucker between the corners already marked, with error measured in distance."""
    first = 0
    while first < len(minutes) - 1:
        last = first + 1
        while not corner[last]:
            last += 1
        span = minutes[last] - minutes[first]
        speed = (km[last] - km[first]) / span if span else 0.0
        worst, error = 0, tolerance + 1e-9
        for event in range(first + 1, last):
            off = abs(km[first] + speed * (minutes[event] - minutes[first]) - km[event])
            if off > error:
                worst, error = event, off
        if worst:
            corner[worst] = True
        else:
            first = last


@kernel
def _typical_event(sites: Floats, work: Work, event: int) -> int:
    """The event nearest the middle of its visit: the last one before leaving may be a hop."""
    visit = work.visit_of[event]
    middle = at(work.visits, visit)
    best = apart(middle, at(sites, event))
    for other in range(work.starts[visit], work.starts[visit + 1]):
        off = apart(middle, at(sites, other))
        if off < best:
            event, best = other, off
    return event


@kernel
def _under_way(sites: Floats, work: Work, edge: int, outside: int) -> bool:
    """Whether the event at a stop's edge is nearer the way out than the resting phone ever hopped."""
    visit = work.visit_of[edge]
    first, end, way = work.starts[visit], work.starts[visit + 1], at(sites, outside)
    if end - first < SETTLED_EVENTS or first <= outside < end:
        return False
    left = apart(at(sites, edge), way)
    if apart(at(work.visits, visit), way) - left < HEAD_START * work.visits[visit, 3]:
        return False
    for other in range(first + 1, end - 1):  # noqa: SIM110, as Numba has no generators
        if apart(at(sites, other), way) <= left:
            return False
    return True


@kernel
def _add_trip(
    minutes: Floats, sites: Floats, rules: Rules, work: Work, first: int, last: int, count: int
) -> int:
    origin, destination = work.visit_of[first], work.visit_of[last]
    net = apart(at(work.visits, origin), at(work.visits, destination))
    slack = work.visits[origin, 3] + work.visits[destination, 3]
    near = net < max(rules.min_trip, 0.75 * slack)
    if near or origin == destination or net - slack > rules.max_speed * (minutes[last] - minutes[first]):
        return count
    work.trips[count, 0] = first - _under_way(sites, work, first, first + 1)
    work.trips[count, 1] = last + _under_way(sites, work, last, last - 1)
    work.trips[count, 2] = _typical_event(sites, work, first)
    work.trips[count, 3] = _typical_event(sites, work, last)
    return count + 1


@kernel
def _add_outing(
    minutes: Floats, sites: Floats, rules: Rules, work: Work, first: int, last: int, count: int
) -> int:
    """Travel that ends much nearer its origin than it went is two trips, which meet at the far point."""
    origin = at(work.visits, work.visit_of[first])
    turn, farthest = last, 2 * apart(origin, at(work.visits, work.visit_of[last]))
    for event in range(first + 1, last):
        reach = apart(origin, at(work.visits, work.visit_of[event]))
        if reach > farthest:
            turn, farthest = event, reach
    count = _add_trip(minutes, sites, rules, work, first, turn, count)
    return _add_trip(minutes, sites, rules, work, turn, last, count)


@kernel
def segment_day(minutes: Floats, sites: Floats, rules: Rules, work: Work) -> tuple[int, int]:
    """Fill in `work` for a day's events. Returns the number of trips, and of moves made in silence."""
    events, km, corner = len(minutes), work.km, work.corner
    visits = find_visits(minutes, sites, rules, work.starts, work.visits)
    accumulate(minutes, sites, work.starts, work.visits[:visits], rules.min_stop, km, work.visit_of)
    corner[:events] = False
    corner[0] = corner[events - 1] = True
    unseen = 0
    for event in range(1, events):
        if minutes[event] - minutes[event - 1] > rules.silence:
            corner[event - 1] = corner[event] = True
            moved = work.visit_of[event] != work.visit_of[event - 1]
            unseen += moved and km[event] - km[event - 1] >= rules.min_trip
    simplify(minutes, km, rules.tolerance, corner)

    # Not literals, for each of which Numba would compile the functions below again.
    count = previous = int(np.int64(0))
    first = last = count - 1
    for event in range(1, events):
        if not corner[event]:
            continue
        span, distance = minutes[event] - minutes[previous], km[event] - km[previous]
        silent = event == previous + 1 and span > rules.silence
        if not silent and distance > 0 and distance >= rules.min_speed * span:
            first, last = (previous if first < 0 else first), event
        elif first >= 0 and (silent or minutes[event] - minutes[last] >= rules.min_stop):
            count, first = _add_outing(minutes, sites, rules, work, first, last, count), -1
        previous = event
    if first >= 0:
        count = _add_outing(minutes, sites, rules, work, first, last, count)
    return count, unseen


def classes(events: int, trips: Ints) -> Ints:
    """Each event's index in `CLASSES`. The far point of an outing counts as a trip's end."""
    found = np.full(events, STATIONARY)
    for first, last, *_ in trips[::-1]:
        found[first], found[first + 1 : last], found[last] = START, WITHIN, END
    return found
