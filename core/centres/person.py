"""One person's records as plain arrays, which are quick enough to make for each of a cohort."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..data.columns import codes, person_offsets
from ..data.dataset import Dataset
from ..data.geo import Floats
from ..errors import MobilensError
from ..stays import Filters, PlaceParams, Places, StayParams, find_places
from ..stays.filters import tracking
from ..stays.records import Weighting, hours, local_hours
from ..wording import counted
from .space import ActivitySpace
from .weighted_places import WeightedPlaces

ENOUGH_PLACES, ENOUGH_RECORDS, ENOUGH_DAYS = 5, 20, 7


@dataclass(frozen=True, eq=False, kw_only=True)
class Person:
    """One entry in each array for each stay, visit or event, at the position of its place."""

    id: str
    weighed_by: Weighting
    lat: Floats
    lon: Floats
    weight: Floats
    clock: Floats | None
    """Rows of start and duration, in hours on the local clock; None where there are no times."""
    days: int
    coverage: float

    @property
    def measure(self) -> str:
        """What to call this person's weights in a sentence."""
        return "activity" if self.weighed_by == "weight" else self.weighed_by

    @cached_property
    def places(self) -> WeightedPlaces:
        return self.reweighed(self.weight)

    def reweighed(self, weight: Floats) -> WeightedPlaces:
        return WeightedPlaces.of(self.lat, self.lon, weight)

    def without_far_trips(self, space: ActivitySpace) -> "Person":
        near = np.isin(self.lat + 1j * self.lon, space.cloud.lat + 1j * space.cloud.lon)
        clock = None if self.clock is None else self.clock[near]
        return replace(self, lat=self.lat[near], lon=self.lon[near], weight=self.weight[near], clock=clock)

    @property
    def only_totals(self) -> bool:
        """Whether the data has one total for each place, and so no records to resample or split."""
        return self.clock is None and len(self.weight) < 1.2 * len(self.places)

    @property
    def shortfall(self) -> str:
        """Why there is too little data to trust k*, or nothing."""
        counts = [(len(self.places), ENOUGH_PLACES, "place")]
        if self.clock is not None:
            counts += [(len(self.weight), ENOUGH_RECORDS, "record"), (self.days, ENOUGH_DAYS, "day")]
        return ", ".join(counted(count, thing) for count, enough, thing in counts if count < enough)


def people_of(places: Places, timezone: str) -> Iterator[Person]:
    """Everyone who has a place."""
    records, offsets = places.records, person_offsets(places.records)
    if records.empty:
        return
    row = person_offsets(places.table)[codes(records["person"])] + records["place"].to_numpy()
    lat, lon, weight = (
        places.table["lat"].to_numpy()[row],
        places.table["lon"].to_numpy()[row],
        records["weight"].to_numpy(),
    )
    clock, days, coverage = None, np.zeros(len(offsets), int), np.full(len(offsets), np.nan)
    if "start" in records:
        clock = np.column_stack([local_hours(records["start"], timezone), hours(records)])
        days, coverage = tracking(records, timezone)
    for number, name in enumerate(records["person"].cat.categories):
        own = slice(offsets[number], offsets[number + 1])
        if own.start < own.stop:
            yield Person(
                id=name,
                weighed_by=places.weighed_by,
                lat=lat[own],
                lon=lon[own],
                weight=weight[own],
                clock=None if clock is None else clock[own],
                days=int(days[number]),
                coverage=float(coverage[number]),
            )


def find_person(
    dataset: Dataset, person: str, stays: StayParams, grouping: PlaceParams, filters: Filters
) -> Person:
    places = find_places(dataset.person(person), stays, grouping, filters)
    if len(places.left_out):
        raise MobilensError(f"This person is left out: {places.left_out['reason'].iloc[0]}.")
    return next(people_of(places, dataset.timezone))
