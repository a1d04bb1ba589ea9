"""What trip detection keeps of a log. Everything later needs only this, never the events."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..data.clock import EPOCH_HOUR_OF_WEEK, HOUR, WEEK_HOURS, wall_clock
from ..data.columns import codes, merge_by_person, microseconds
from ..data.geo import distance_km
from .params import GridParams, TripParams

FAR_KM, FAR_SHARE = 100, 0.25


@dataclass(frozen=True, eq=False, kw_only=True)
class Travel:
    """Trips and waypoints, sorted by person and time, and counts of what they came from.

    | table     | columns                                                                       |
    |-----------|-------------------------------------------------------------------------------|
    | trips     | person, start, end, origin, destination, distance_km, waypoints               |
    | waypoints | person, time, tower: the within-trip events                                   |
    | people    | person, events, events_used (in the hours and dates), unseen_moves            |
    | days      | date, events, people: of those who have enough events, in the hours and dates |
    | towers    | the tower table, and how many people each tower saw                           |
    """

    params: TripParams
    grid: GridParams | None = None
    timezone: str
    trips: pd.DataFrame = field(repr=False)
    waypoints: pd.DataFrame = field(repr=False)
    people: pd.DataFrame = field(repr=False)
    days: pd.DataFrame = field(repr=False)
    towers: pd.DataFrame = field(repr=False)

    @cached_property
    def waypoint_hours(self) -> Any:
        """Each waypoint's local hour of the week, from Monday 00:00."""
        hours = wall_clock(microseconds(self.waypoints["time"]), self.timezone) // HOUR
        return ((hours + EPOCH_HOUR_OF_WEEK) % WEEK_HOURS).astype(np.uint8)

    @cached_property
    def in_town(self) -> Any:
        """The towers in use, less those of a few long journeys, which would shrink the city to a dot."""
        passed = np.bincount(codes(self.waypoints["tower"]), minlength=len(self.towers))
        lat, lon, people = (self.towers[column].to_numpy() for column in ("lat", "lon", "people"))
        far = distance_km(lat, lon, lat[people.argmax()], lon[people.argmax()]) > FAR_KM
        return (people > 0) & ~(far & (passed[far].sum() < FAR_SHARE * passed.sum()))

    @cached_property
    def tower_ids(self) -> pd.Index:
        return pd.Index(self.towers["tower"])

    @cached_property
    def tower_names(self) -> pd.Series:
        ids = self.towers["tower"].astype("str")
        return self.towers["name"].astype("str").fillna(ids) if "name" in self.towers else ids


def _on_the_same_cells(parts: Sequence[Travel]) -> list[Travel]:
    """Each part of GPS data knows only the cells that its own people entered."""
    cells = (
        pd.concat(part.towers for part in parts)
        .drop_duplicates("tower")
        .sort_values("tower", ignore_index=True)
    )
    ids = pd.Index(cells["tower"].array)

    def recoded(table: pd.DataFrame, *columns: str) -> pd.DataFrame:
        return table.assign(**{column: table[column].cat.set_categories(ids) for column in columns})

    return [
        replace(
            part,
            trips=recoded(part.trips, "origin", "destination"),
            waypoints=recoded(part.waypoints, "tower"),
            towers=cells.assign(
                people=part.towers.set_index("tower")["people"].reindex(ids, fill_value=0).to_numpy()
            ),
        )
        for part in parts
    ]


def merge_travel(parts: Sequence[Travel]) -> Travel:
    """The whole log's result, from those of parts with different people and the same towers."""
    if len(parts) == 1:
        return parts[0]
    if parts[0].grid:
        parts = _on_the_same_cells(parts)
    return replace(
        parts[0],
        trips=merge_by_person([part.trips for part in parts]),
        waypoints=merge_by_person([part.waypoints for part in parts]),
        people=pd.concat([part.people for part in parts]).sort_values("person", ignore_index=True),
        days=pd.concat([part.days for part in parts]).groupby("date", as_index=False).sum(),
        towers=parts[0].towers.assign(people=sum(part.towers["people"] for part in parts)),
    )
