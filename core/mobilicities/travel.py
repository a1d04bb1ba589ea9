"""What trip detection keeps of a log. Everything later needs only this, never the events."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from ..data.area import EVERYWHERE, Area
from ..data.clock import EPOCH_HOUR_OF_WEEK, HOUR, WEEK_HOURS, wall_clock
from ..data.columns import codes, merge_by_person, microseconds
from .params import PERIODS, GridParams, TripParams, hours_of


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

    From a table of trips, each row is one event, and the waypoints are the cells that it enters. `trips` then
    also has own_line, and the latitude and longitude of origin and destination.
    """

    params: TripParams
    grid: GridParams | None = None
    timezone: str
    trips: pd.DataFrame = field(repr=False)
    waypoints: pd.DataFrame = field(repr=False)
    people: pd.DataFrame = field(repr=False)
    days: pd.DataFrame = field(repr=False)
    towers: pd.DataFrame = field(repr=False)
    area: Area = EVERYWHERE
    outside_by_hour: tuple[int, ...] = (0,) * WEEK_HOURS
    """The trips wholly outside the area, which `trips` no longer has, by their hour of the week."""

    @property
    def unit(self) -> str:
        """What to call a row of `towers`."""
        return "cell" if self.grid else "tower"

    @property
    def is_given(self) -> bool:
        """Whether the trips are the rows of a table, and were not detected."""
        return "own_line" in self.trips

    @property
    def row_name(self) -> str:
        """What to call the rows of the data."""
        return "trips" if self.is_given else "events"

    @property
    def trips_outside(self) -> int:
        return sum(self.outside_by_hour)

    def _week_hours(self, times: pd.Series) -> Any:
        hours = wall_clock(microseconds(times), self.timezone) // HOUR
        return ((hours + EPOCH_HOUR_OF_WEEK) % WEEK_HOURS).astype(np.uint8)

    @cached_property
    def waypoint_hours(self) -> Any:
        """Each waypoint's local hour of the week, from Monday 00:00."""
        return self._week_hours(self.waypoints["time"])

    def within(self, area: Area) -> "Travel":
        """With only the trips that begin, end or pass in the area, and nobody seen at towers outside it."""
        if not area:
            return self
        inside = area.contains(self.towers["lat"], self.towers["lon"])
        kept = inside[codes(self.trips["origin"])] | inside[codes(self.trips["destination"])]
        kept[np.arange(len(kept)).repeat(self.trips["waypoints"])[inside[codes(self.waypoints["tower"])]]] = (
            True
        )
        outside = np.bincount(self._week_hours(self.trips["start"][~kept]), minlength=WEEK_HOURS)
        return replace(
            self,
            area=area,
            trips=self.trips[kept].reset_index(drop=True),
            outside_by_hour=tuple(outside.tolist()),
            towers=self.towers.assign(people=self.towers["people"] * inside),
        )

    def during(self, period: str) -> "Travel":
        """With only the trips that start in the period, and the days that have some of it."""
        if period == "all":
            return self
        hours, weekdays = hours_of(period), pd.to_datetime(self.days["date"]).dt.day_of_week
        trips = self.trips[hours[self._week_hours(self.trips["start"])]].reset_index(drop=True)
        outside = tuple((hours * self.outside_by_hour).tolist())
        return replace(
            self, trips=trips, outside_by_hour=outside, days=self.days[weekdays.isin(PERIODS[period][1])]
        )

    @cached_property
    def tower_names(self) -> pd.Series:
        ids = self.towers["tower"].astype("str")
        return self.towers["name"].astype("str").fillna(ids) if "name" in self.towers else ids


def _on_the_same_cells(parts: Sequence[Travel]) -> list[Travel]:
    """On a grid, each part knows only the cells that its own people entered."""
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
