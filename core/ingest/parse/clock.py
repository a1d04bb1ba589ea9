"""A row's start and end, from the columns that a table spreads them over."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa

from ...data.clock import DAY, HOUR
from ...data.columns import MICROSECONDS
from ...data.geo import Ints
from ..params import zone_names
from ..readers.sources import FILE
from .times import LATEST, NO_TIME, clock_seconds, joined, parse_times
from .timezones import to_instants
from .values import Mask, encoded, flat, numbers

LENGTH = 2
"""As an end's form, beside 0 for an instant and 1 for a wall-clock time: it is still a length of time."""


def zone_offset(zone: str) -> int | None:
    """Microseconds ahead of UTC, of `UTC+8`, `-03:00`, `CET`, or a number of hours, minutes or seconds."""
    if re.fullmatch(r"[-+]?(0|[1-9]\d*)(\.\d+)?", zone):
        hours = (float(zone) / unit for unit in (1, 60, 3600, 3_600_000))
        return next((round(each * HOUR) for each in hours if abs(each) <= 14 and each % 0.25 == 0), None)
    (instant,), (naive,) = parse_times(pa.array([f"1970-01-11 00:00:00 {zone}"]), False)
    return None if naive or instant == NO_TIME else 10 * DAY - int(instant)


def is_zone(zone: str) -> bool:
    return zone in zone_names() or zone_offset(zone) is not None


@dataclass(frozen=True, kw_only=True)
class Clock:
    roles: dict[str, str]
    day_first: bool = False
    digits: int = 6
    """Of a time of day that is written as a number."""
    since_midnight: int = 0
    """The seconds in a unit, if it is rather a count from midnight, which may run past the next."""
    dates: tuple[str, ...] = ()
    """Of each file, where the rows have only times of day."""
    zone: str = ""
    """Of times that state none, if the header or the format tells it."""
    end_is_clock: bool = False
    duration_seconds: float = 1
    decimal_comma: bool = False

    def starts(self, cells: pa.Table, person: np.ndarray) -> tuple[Ints, Mask]:
        """Each row's time, or `NO_TIME`, and whether it is still a wall-clock time."""
        return self._times(cells, "time", "date", person)

    def ends(self, cells: pa.Table, start: Ints, person: np.ndarray) -> tuple[Ints, np.ndarray]:
        """Each row's end, and its form."""
        if "end" not in self.roles:
            return self._lengths(cells), np.full(len(start), LENGTH, np.int8)
        same_day = self.end_is_clock and "end_date" not in self.roles
        if same_day and not (self.dates or "date" in self.roles):  # the start's column has the day
            wall, naive = parse_times(cells[self.roles["time"]], self.day_first)
            clock = joined(pa.repeat("2001-01-01", len(wall)), cells[self.roles["end"]], self.digits)
            end = parse_times(clock, False)[0]
            return np.where(naive & (end != NO_TIME), (end - wall) % DAY, NO_TIME), np.full(
                len(end), LENGTH, np.int8
            )
        end, naive = self._times(cells, "end", "date" if same_day else "end_date", person)
        return end + DAY * (same_day & (end < start) & (end != NO_TIME)), naive.astype(np.int8)

    def _lengths(self, cells: pa.Table) -> Ints:
        if "duration" not in self.roles:
            return np.zeros(len(cells), np.int64)
        column = flat(cells[self.roles["duration"]])
        if pa.types.is_duration(column.type):
            seconds = column.to_pandas().dt.total_seconds().to_numpy()
        else:
            amounts = numbers(column, comma_groups=not self.decimal_comma, dot_groups=self.decimal_comma)
            seconds = np.where(np.isnan(amounts), clock_seconds(column), amounts * self.duration_seconds)
        known = np.abs(seconds) < LATEST / MICROSECONDS
        return np.where(known, np.rint(np.where(known, seconds, 0) * MICROSECONDS).astype(np.int64), NO_TIME)

    def _times(self, cells: pa.Table, time: str, date: str, person: np.ndarray) -> tuple[Ints, Mask]:
        column, days = cells[self.roles[time]], cells[self.roles[date]] if date in self.roles else None
        if days is None and self.dates and date == "date":
            days = pa.array(self.dates).take(cells[FILE])
        if days is not None and self.since_midnight:
            (values, naive), count = parse_times(days, self.day_first), numbers(column) * self.since_midnight
            seconds = np.where(np.isnan(count), clock_seconds(column), count)
            known = (values != NO_TIME) & (seconds >= 0) & (seconds < 2 * DAY / MICROSECONDS)
            values = np.where(
                known, values + (np.where(known, seconds, 0) * MICROSECONDS).astype(np.int64), NO_TIME
            )
        else:
            values, naive = parse_times(
                column if days is None else joined(days, column, self.digits), self.day_first
            )
        if self.zone == "UTC" or not (self.zone or "zone" in self.roles) or not naive.any():
            return values, naive & (not self.zone)
        naive = naive & (values != NO_TIME)
        codes, zones = encoded(
            cells[self.roles["zone"]] if "zone" in self.roles else pa.repeat(self.zone, len(values))
        )
        for code in np.unique(codes[naive]):
            if is_zone(zone := zones[code].as_py()):
                rows = naive & (codes == code)
                wall, naive[rows] = values[rows], False
                named = zone in zone_names()
                values[rows] = (
                    to_instants(wall, person[rows], zone) if named else wall - (zone_offset(zone) or 0)
                )
        return values, naive
