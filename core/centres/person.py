"""One person's records as plain arrays, which are quick enough to make for each of a cohort."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from ..data.area import Area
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
TRIED_PEOPLE = 20
ENOUGH_COVERAGE, ENOUGH_FOR_MOMENTS = 0.1, 0.02
"""The second is for check-ins and tower events, which have no durations to fill the days with."""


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
    moments: bool = False
    inferred: float = np.nan
    """The share of their hours that lies in silences between fixes, or at trips' ends that join no other."""
    unclipped: "Person | None" = None
    """Where the study area's polygons dropped records: the person with all of theirs."""

    @property
    def measure(self) -> str:
        """What to call this person's weights in a sentence."""
        return "activity" if self.weighed_by == "weight" else self.weighed_by

    @cached_property
    def places(self) -> WeightedPlaces:
        return self.reweighed(self.weight)

    def reweighed(self, weight: Floats) -> WeightedPlaces:
        return WeightedPlaces.of(self.lat, self.lon, weight)

    @property
    def spans(self) -> tuple[Floats, Floats]:
        """When each record's weight begins and ends. A visit counts when it starts."""
        if self.clock is None:
            raise MobilensError("This table has no times.")
        start, hours = self.clock.T
        return start, start + (hours if self.weighed_by == "time" else 1e-4)

    def in_region(self, space: ActivitySpace) -> "Person":
        """With only the records that were fitted, and the days on which they begin or end."""
        return self.at(space.cloud) if space.regions.any() else self

    def at(self, places: WeightedPlaces) -> "Person":
        near = np.isin(self.lat + 1j * self.lon, places.lat + 1j * places.lon)
        clock = None if self.clock is None else self.clock[near]
        days = 0 if clock is None else min(self.days, len(np.unique(np.cumsum(clock, axis=1) // 24)))
        lat, lon, weight = self.lat[near], self.lon[near], self.weight[near]
        return replace(self, lat=lat, lon=lon, weight=weight, clock=clock, days=days)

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
        few = [counted(count, thing) for count, enough, thing in counts if count < enough]
        if self.coverage < (ENOUGH_FOR_MOMENTS if self.moments else ENOUGH_COVERAGE):
            few.append(f"{self.coverage:.1%} coverage")
        return ", ".join(few)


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
    inferred = records["inferred"].to_numpy() if "inferred" in records else None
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
                moments=places.moments,
                inferred=np.nan
                if clock is None or inferred is None
                else inferred[own] @ clock[own, 1] / clock[own, 1].sum(),
            )


def find_people(
    dataset: Dataset, stays: StayParams, grouping: PlaceParams, filters: Filters
) -> tuple[Places, Iterator[Person]]:
    places = find_places(dataset, stays, grouping, filters)
    people = people_of(places, dataset.timezone)
    if not filters.area_wkt:
        return places, people
    everywhere = find_people(dataset, stays, grouping, replace(filters, area_wkt=""))[1]
    whole = {person.id: person for person in everywhere}
    return places, (replace(person, unclipped=whole.get(person.id, person)) for person in people)


def find_person(
    dataset: Dataset, person: str, stays: StayParams, grouping: PlaceParams, filters: Filters
) -> Person:
    places, people = find_people(dataset.person(person), stays, grouping, filters)
    if len(places.left_out):
        raise MobilensError(f"This person is left out: {places.left_out['reason'].iloc[0]}.")
    return next(people)


def first_to_show(
    dataset: Dataset, stays: StayParams, grouping: PlaceParams, filters: Filters, area: Area
) -> str:
    """Of the first few people, one in the study area with enough data; or else the one with most places."""
    best = -1, dataset.people[0]
    for name in dataset.people[:TRIED_PEOPLE]:
        for person in people_of(
            find_places(dataset.person(name), stays, grouping, filters), dataset.timezone
        ):
            inside = bool(area.contains(person.places.lat[:1], person.places.lon[:1])[0])
            if inside and not person.shortfall:
                return name
            best = max(best, (len(person.places) * inside, name))
    return best[1]
