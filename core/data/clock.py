"""Instants on a city's own clock, and the dates that users type."""

from datetime import date

import numpy as np

from ..errors import MobilensError
from .columns import MICROSECONDS, instants
from .geo import Ints

QUARTER_HOUR = 900 * MICROSECONDS
HOUR = 4 * QUARTER_HOUR
DAY = 24 * HOUR
WEEK_HOURS = 168
EPOCH_HOUR_OF_WEEK = 72  # from Monday 00:00; 1970 began on a Thursday


def wall_clock(times: Ints, zone: str) -> Ints:
    """Instants as local microseconds since 1970. Clocks change on the quarter hour, so few are converted."""

    def converted(values: Ints) -> Ints:
        return instants(values).tz_convert(zone).tz_localize(None).asi8

    if not len(times) or np.ptp(times) // QUARTER_HOUR > len(times):
        return converted(times)
    starts = np.arange(times.min() // QUARTER_HOUR, times.max() // QUARTER_HOUR + 1) * QUARTER_HOUR
    offsets = converted(starts) - starts
    if (offsets == offsets[0]).all():
        return times + offsets[0]
    return times + offsets[(times - starts[0]) // QUARTER_HOUR]


def date_range(first: str, last: str) -> tuple[date, date]:
    """Two typed dates; an empty one sets no limit that data could reach."""
    try:
        opens, closes = date.fromisoformat(first or "1900-01-01"), date.fromisoformat(last or "2200-01-01")
    except ValueError as error:
        raise MobilensError(f"A date must be written as YYYY-MM-DD ({error}).") from None
    if opens > closes:
        raise MobilensError("The first date must not come after the last date.")
    return opens, min(closes, date(2200, 1, 1))
