"""Cumulative distance that a resting phone's hops between towers do not add to.

A day's events are cut into visits: runs of events near their own mean position. Distance then
accrues from one visit's mean to the next. Positions are kilometres in three dimensions, and each
row of `sites` is a tower's x, y, z and hop distance.
"""

import numpy as np

from ..compute.compiled import kernel
from ..data.geo import Floats, Ints
from .rules import Rules

Point = tuple[float, float, float]

HOP_MINUTES = 3.0
"""An absence of one event, or of less than this, that ends where it began is a hop however far it went."""
BOUNCE_MINUTES, LEAP_KM_A_MINUTE = 60.0, 1.0
"""An absence at one spot, with no event on the way, is a bounce to a far tower if it is shorter than a
stop, or if it lasts under the first and the way out and back was faster than the second."""
DRIFT_EVENTS, DRIFT = 9, 0.7
"""A visit of this many events whose first and last thirds lie this many hop distances apart is travel."""


@kernel
def at(rows: Floats, row: int) -> Point:
    return rows[row, 0], rows[row, 1], rows[row, 2]


@kernel
def apart(a: Point, b: Point) -> float:
    return np.sqrt((a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2 + (a[2] - b[2]) ** 2)


@kernel
def _towards(a: Point, b: Point, share: float) -> Point:
    return a[0] + share * (b[0] - a[0]), a[1] + share * (b[1] - a[1]), a[2] + share * (b[2] - a[2])


@kernel
def _store(visits: Floats, row: int, mean: Point, reach: float) -> None:
    visits[row, 0], visits[row, 1], visits[row, 2] = mean
    visits[row, 3] = reach


@kernel
def _return(minutes: Floats, sites: Floats, mean: Point, reach: float, left: int, rules: Rules) -> int:
    """The event at which a phone is back from an absence that was no journey; or else the day's end."""
    events, one_spot, back = len(minutes), rules.bounces, left
    while back < events and apart(mean, at(sites, back)) > reach:
        away = minutes[back] - minutes[left]
        one_spot = one_spot and away < BOUNCE_MINUTES and apart(at(sites, left), at(sites, back)) <= reach
        if not rules.hops or not (back == left or away < HOP_MINUTES or one_spot):
            return events
        back += 1
    if back == events:
        return events
    away, gone = minutes[back - 1] - minutes[left], minutes[back] - minutes[left - 1]
    if gone > 2 * rules.silence:
        return events
    if back == left + 1 or away < HOP_MINUTES or gone <= rules.min_stop:
        return back
    return back if 2 * apart(mean, at(sites, left)) > LEAP_KM_A_MINUTE * (gone - away) else events


@kernel
def find_visits(minutes: Floats, sites: Floats, rules: Rules, starts: Ints, visits: Floats) -> int:
    """Fill in each visit's first event and its mean row of `sites`, and return how many there are."""
    events, count, first, earlier_weight = len(minutes), 0, 0, 0
    while first < events:
        mean, reach, weight, end = at(sites, first), sites[first, 3], 1, first + 1
        while end < events:
            near = end
            if apart(mean, at(sites, end)) > reach:
                near = _return(minutes, sites, mean, reach, end, rules)
            if near == events:
                break
            weight += 1
            mean = _towards(mean, at(sites, near), 1 / weight)
            reach += (sites[near, 3] - reach) / weight
            end = near + 1
        if count and apart(mean, at(visits, count - 1)) <= reach:
            # One stray first event led this visit away from the one that it belongs to.
            count, weight = count - 1, weight + earlier_weight
            mean = _towards(mean, at(visits, count), earlier_weight / weight)
        else:
            # The mean has moved on to where the phone settled; events it left behind were the approach.
            settled = first
            while settled < end - 1 and apart(mean, at(sites, settled)) > reach:
                settled += 1
            if settled > first and count:
                starts[count] = first
                _store(visits, count, _mean(sites, first, settled), reach)
                count, first = count + 1, settled
            starts[count] = first
        _store(visits, count, mean, reach)
        count, first, earlier_weight = count + 1, end, weight
    starts[count] = events
    return count


@kernel
def _mean(sites: Floats, first: int, end: int) -> Point:
    mean = at(sites, first)
    for event in range(first + 1, end):
        mean = _towards(mean, at(sites, event), 1 / (event - first + 1))
    return mean


@kernel
def _drifts(sites: Floats, first: int, end: int, reach: float) -> bool:
    third = (end - first) // 3
    return (
        end - first >= DRIFT_EVENTS
        and apart(_mean(sites, first, first + third), _mean(sites, end - third, end)) > DRIFT * reach
    )


@kernel
def accumulate(
    minutes: Floats, sites: Floats, starts: Ints, visits: Floats, min_stop: float, km: Floats, visit_of: Ints
) -> None:
    """Fill in each event's cumulative distance and visit. The line is flat at a stop, and rises elsewhere."""
    total = step_in = 0.0
    for visit in range(len(visits)):
        first, end = starts[visit], starts[visit + 1]
        step_out = apart(at(visits, visit), at(visits, visit + 1)) if visit + 1 < len(visits) else 0.0
        span = minutes[end - 1] - minutes[first]
        base, rise = total, 0.0
        between = 0 < visit < len(visits) - 1
        if between and span > 0 and (span < min_stop or _drifts(sites, first, end, visits[visit, 3])):
            # Passing through: take the visit's share of the time since the one before and until the next.
            share_in = span / (span + 2 * (minutes[first] - minutes[first - 1]))
            share_out = span / (span + 2 * (minutes[end] - minutes[end - 1]))
            base = total - step_in * share_in / 2
            rise = (step_in * share_in + step_out * share_out) / 2 / span
        for event in range(first, end):
            km[event], visit_of[event] = base + rise * (minutes[event] - minutes[first]), visit
        total, step_in = total + step_out, step_out
