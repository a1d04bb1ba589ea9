"""Where a person lives. Roles, zones, maps and tables all take it from here."""

from dataclasses import dataclass

import numpy as np

from ..data.geo import Floats, arc_km, unit_vectors
from .params import CentreParams
from .person import Person
from .regions import regions_of

NIGHT, EVENING_TO_MORNING = (22, 6), (19, 8)
TWILIGHT = 0.01
"""What the second counts for, so that it decides only for those who are never seen at night."""
CANDIDATES, SAME_HOME_KM, SAME_PLACE_KM = 20, 0.5, 0.05


@dataclass(frozen=True)
class Home:
    lat: float
    lon: float
    known_by: str
    is_fitted: bool
    """Whether it is among the places that were fitted, and not outside the study area."""
    gives_role: bool
    """Whether the centre nearest it is the home one. If not, that is the centre with most nights."""


def _share_within(person: Person, hours: tuple[int, int]) -> Floats:
    """Of each record, between two hours of the day."""
    opens, length = hours[0], (hours[1] - hours[0]) % 24
    start, end = person.spans

    def until(instant: Floats) -> Floats:
        days, hour = np.divmod(instant - opens, 24)
        return days * length + np.minimum(hour, length)

    return ((until(end) - until(start)) / (end - start)).round(4)


def _by_nights(person: Person) -> tuple[float, float] | None:
    """The place with most nights, in the neighbourhood with most: noise can split a home in several."""
    if person.clock is None:
        return None
    nightly = _share_within(person, NIGHT) + TWILIGHT * _share_within(person, EVENING_TO_MORNING)
    if not nightly.any():
        return None
    nights = person.reweighed(person.weight * nightly)
    together = arc_km(nights.vectors[:CANDIDATES, None], nights.vectors) <= SAME_HOME_KM
    best = together[(together @ nights.weight).round(9).argmax()].argmax()
    return float(nights.lat[best]), float(nights.lon[best])


def home_of(person: Person, params: CentreParams) -> Home:
    """From a person's records in their main region, before any study area made a home of their office."""
    fitted, by_nights = person.places, params.home_from == "nights"
    if by_nights and (whole := person.unclipped):
        person = whole.at(whole.places.only(regions_of(whole.places, params) == 0))
    nights = _by_nights(person) if by_nights else None
    lat, lon = nights or (float(person.places.lat[0]), float(person.places.lon[0]))
    among = person.places is fitted or arc_km(fitted.vectors, unit_vectors(lat, lon)).min() <= SAME_PLACE_KM
    return Home(lat, lon, "nights" if nights else "heaviest place", bool(among), params.home_from != "mixed")
