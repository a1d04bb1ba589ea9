"""When a person is at each centre: the weekly profile, likely roles, and change over time."""

from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from ..compute.parallel import map_threads
from ..data.clock import EPOCH_HOUR_OF_WEEK, WEEK_HOURS
from ..data.geo import Floats, Ints, unit_vectors
from .home import Home
from .params import CentreParams
from .person import Person
from .space import ActivitySpace, space_of
from .weighted_places import Fit, nearest_centre

_DAY, _HOUR = np.divmod(np.arange(WEEK_HOURS), 24)
OFFICE = (_DAY < 5) & (_HOUR >= 9) & (_HOUR < 17)
NIGHT = (_HOUR >= 22) | (_HOUR < 6)
# Round the clock, nights are 33% of the week and office hours 24%.
HOME_NIGHTS, WORK_HOURS = 0.15, 0.45

Split = Literal["weekdays and weekends", "weeks", "months"]


def centre_of_records(person: Person, fit: Fit) -> Ints:
    return nearest_centre(unit_vectors(person.lat, person.lon), fit.vectors)


def weekly_profile(person: Person, fit: Fit) -> Floats:
    """Each centre's share of all weight in each hour of the week, from Monday 00:00."""
    start, end = person.spans
    rate, centre = person.weight / (end - start), centre_of_records(person, fit)
    profile = np.zeros((fit.k, WEEK_HOURS))
    # The time up to an instant is whole weeks, whole hours of the last week, and part of an hour.
    for sign, instant in ((1, end), (-1, start)):
        weeks, within = np.divmod(instant + EPOCH_HOUR_OF_WEEK, WEEK_HOURS)
        cell = centre * WEEK_HOURS + within.astype(int)
        ending, part = (
            np.bincount(cell, each, fit.k * WEEK_HOURS).reshape(-1, WEEK_HOURS)
            for each in (rate, rate * (within % 1))
        )
        later = ending.sum(axis=1, keepdims=True) - ending.cumsum(axis=1)
        profile += sign * (np.bincount(centre, rate * weeks, fit.k)[:, None] + later + part)
    return np.maximum(profile / person.weight.sum(), 0).round(7)


def roles(person: Person, fit: Fit, home: Home | None) -> list[str]:
    """Work is the centre away from home with the most office hours, if they dominate it."""
    names = ["" if person.clock is None else "other"] * fit.k
    if home and home.gives_role and home.is_fitted:
        names[nearest_centre(unit_vectors([home.lat], [home.lon]), fit.vectors)[0]] = "home"
    if "other" in names:
        profile = weekly_profile(person, fit)
        by_hours = [("home", NIGHT, HOME_NIGHTS)] if home and not home.gives_role else []
        for role, hours, least in [*by_hours, ("work", OFFICE, WORK_HOURS)]:
            then = profile[:, hours].sum(axis=1) * (np.array(names) == "other")
            if (candidates := then * (then > least * profile.sum(axis=1))).any():
                names[candidates.argmax()] = role
    return names


@dataclass(frozen=True, eq=False)
class Period:
    name: str
    space: ActivitySpace
    shares: Floats
    """How the period's weight falls among the centres of the whole record."""


def over_time(person: Person, fit: Fit, params: CentreParams, split: Split) -> list[Period]:
    """The centres found in each period alone. A stay that spans two periods is shared between them."""
    start, end = person.spans
    centre = centre_of_records(person, fit)

    def period(named: tuple[str, Floats]) -> Period:
        weight = person.weight * named[1] / (end - start)
        return Period(
            named[0],
            space_of(person.reweighed(weight), params),
            np.bincount(centre, weight, fit.k) / weight.sum(),
        )

    if split == "weekdays and weekends":
        weekend = _weekend_hours(end) - _weekend_hours(start)
        overlaps = {"Weekdays": (end - start - weekend).round(6), "Weekends": weekend.round(6)}
    else:
        frequency, label = ("W", "%Y-%m-%d") if split == "weeks" else ("M", "%Y-%m")
        touched = pd.to_datetime(np.concatenate([start, (start + end) / 2, end]), unit="h").to_period(
            frequency
        )
        overlaps = {}
        for each in touched.unique().sort_values():
            opens, closes = (moment.start_time.timestamp() / 3600 for moment in (each, each + 1))
            overlaps[each.start_time.strftime(label)] = np.clip(end, opens, closes) - np.clip(
                start, opens, closes
            )
    return map_threads(
        period, [(name, np.maximum(hours, 0)) for name, hours in overlaps.items() if hours.max() > 0]
    )


def _weekend_hours(instant: Floats) -> Floats:
    weeks, within = np.divmod(instant + EPOCH_HOUR_OF_WEEK, WEEK_HOURS)
    return weeks * 48 + np.maximum(within - 120, 0)
