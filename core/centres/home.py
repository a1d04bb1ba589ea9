"""Where a person lives. Roles, zones, maps and tables all take it from here."""

from dataclasses import dataclass

import numpy as np

from ..data.geo import Floats, arc_km, unit_vectors
from .params import CentreParams
from .person import Person
from .weighted_places import Fit, nearest_centre

NIGHT, EVENING_TO_MORNING = (22, 6), (19, 8)
TWILIGHT = 0.01
"""What the second counts for, so that it decides only for those who are never seen at night."""
CANDIDATES, SAME_HOME_KM = 20, 0.5


@dataclass(frozen=True)
class Home:
    lat: float
    lon: float
    known_by: str

    def centre(self, fit: Fit) -> int:
        return int(nearest_centre(unit_vectors([self.lat], [self.lon]), fit.vectors)[0])


def _share_within(person: Person, hours: tuple[int, int]) -> Floats:
    """Of each record, between two hours of the day."""
    opens, length = hours[0], (hours[1] - hours[0]) % 24
    start, end = person.spans

    def until(instant: Floats) -> Floats:
        days, hour = np.divmod(instant - opens, 24)
        return days * length + np.minimum(hour, length)

    return ((until(end) - until(start)) / (end - start)).round(4)


def home_of(person: Person, params: CentreParams) -> Home:
    """The place with most nights, in the neighbourhood with most: noise can split a home in several."""
    if person.clock is not None and params.home_from == "nights":
        nightly = _share_within(person, NIGHT) + TWILIGHT * _share_within(person, EVENING_TO_MORNING)
        if nightly.any():
            nights = person.reweighed(person.weight * nightly)
            together = arc_km(nights.vectors[:CANDIDATES, None], nights.vectors) <= SAME_HOME_KM
            best = together[(together @ nights.weight).round(9).argmax()].argmax()
            return Home(float(nights.lat[best]), float(nights.lon[best]), "nights")
    return Home(float(person.places.lat[0]), float(person.places.lon[0]), "heaviest place")
