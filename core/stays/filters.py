"""The paper's filters on records and on people, each with a count of what it removed."""

from collections.abc import Callable, Iterator
from datetime import date, timedelta

import numpy as np
import pandas as pd

from ..data.area import OUTSIDE, Area
from ..data.clock import date_range
from ..data.columns import codes
from ..errors import MobilensError
from .params import Filters
from .records import hours, local_hours

Step = Callable[[pd.DataFrame], pd.DataFrame]


def filter_steps(filters: Filters, timezone: str, *, timed: bool) -> Iterator[tuple[str, Step]]:
    """Each filter that is on: what it removes, in words, and the function that does it."""
    if filters.need_times and not timed:
        raise MobilensError("This table has no times, so it cannot be filtered by dates, days or coverage.")
    if timed and (days := filters.longest_stay_days):
        yield f"stays of {days} days or more", lambda records: records[hours(records) < 24 * days]
    if filters.area_wkt:
        area = Area(wkt=filters.area_wkt)
        yield OUTSIDE, lambda records: records[area.contains(records["lat"], records["lon"])]
    if filters.first_date or filters.last_date:
        first, last = date_range(filters.first_date, filters.last_date)
        opens, closes = _midnight(first, timezone), _midnight(last + timedelta(days=1), timezone)
        yield "outside the dates", lambda records: _clipped(records, opens, closes)
    if filters.first_days:
        yield (
            f"after the first {filters.first_days} days",
            lambda records: _first_days(records, filters.first_days),
        )
    if filters.min_days:
        yield (
            f"tracked on fewer than {filters.min_days} days",
            lambda records: records[
                tracking(records, timezone)[0][codes(records["person"])] >= filters.min_days
            ],
        )
    if filters.min_coverage:
        yield (
            f"coverage under {filters.min_coverage:.0%}",
            lambda records: records[
                tracking(records, timezone)[1][codes(records["person"])] >= filters.min_coverage
            ],
        )


def tracking(records: pd.DataFrame, timezone: str) -> tuple[np.ndarray, np.ndarray]:
    """For each person: the local days with a record, and the share of first to last day covered."""
    people, count = codes(records["person"]), len(records["person"].cat.categories)
    first = local_hours(records["start"], timezone) // 24
    last = np.maximum(first, np.ceil(local_hours(records["end"], timezone) / 24) - 1)
    # Shifting each person's days past the previous person's makes one running maximum serve all.
    shift = people.astype(float) * 1e6
    reached = np.maximum.accumulate(last + shift)
    before = np.concatenate([[-np.inf], reached[:-1]]) - shift
    new_days = np.clip(last - np.maximum(first - 1, before), 0, None)
    elapsed = np.clip(last - np.where(before < -5e5, first - 1, before), 0, None)
    days, span, known = (np.bincount(people, each, count) for each in (new_days, elapsed, hours(records)))
    return days.astype(int), np.minimum(known / (24 * np.maximum(span, 1)), 1)


def _midnight(day: date, timezone: str) -> pd.Timestamp:
    local = pd.Timestamp(day).tz_localize(timezone, ambiguous=True, nonexistent="shift_forward")
    return local.tz_convert("UTC")


def _clipped(records: pd.DataFrame, opens: pd.Timestamp, closes: pd.Timestamp) -> pd.DataFrame:
    inside = records[((records["end"] > opens) | (records["start"] >= opens)) & (records["start"] < closes)]
    return inside.assign(start=inside["start"].clip(lower=opens), end=inside["end"].clip(upper=closes))


def _first_days(records: pd.DataFrame, days: int) -> pd.DataFrame:
    closes = records.groupby("person")["start"].transform("min") + pd.Timedelta(days=days)
    return records.assign(end=records["end"].where(records["end"] < closes, closes))[
        records["start"] < closes
    ]
