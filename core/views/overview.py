"""A dataset counted by person, hour, day and place, part by part."""

from dataclasses import dataclass, field
from functools import partial

import numpy as np
import pandas as pd

from ..compute.parallel import Progress, unwatched
from ..data.clock import DAY, HOUR, wall_clock
from ..data.columns import codes, microseconds, person_offsets
from ..data.counting import count_by
from ..data.dataset import Dataset
from ..data.geo import Floats, Ints
from ..ingest.summary import coverage, time_columns, used_positions
from . import marks
from .figure import Bounds

CELLS_ACROSS = 150
MOST_SPOTS = 5_000
SAMPLED_ROWS = 100_000


@dataclass(frozen=True, eq=False, kw_only=True)
class Overview:
    """Each table of `counts` has rows and people. Those of times are missing where the data has none.

    A trip counts at its start, and in the spots of both its ends.

    | table        | by                                                                     |
    |--------------|------------------------------------------------------------------------|
    | spots        | lat, lon of a tower or a small square; only the busiest, busiest last  |
    | hours        | `at`, the local hour                                                   |
    | moving_hours | the same, of the fixes that lie over about 100 m from the one before   |
    | days, weeks  | `at`, the first local day, counted from 1970. Weeks start on Monday    |
    """

    coverage: pd.DataFrame = field(repr=False)
    counts: dict[str, pd.DataFrame] = field(repr=False)
    bounds: Bounds
    spots: int
    """How many there are in all."""
    square_degrees: float
    """The side of a spot; 0 for towers."""

    def span(self, timezone: str) -> tuple[pd.Timestamp, pd.Timestamp]:
        """The first and last instant, on the local clock."""
        first, last = self.coverage["first"].min(), self.coverage["last"].max()
        return first.tz_convert(timezone), last.tz_convert(timezone)


def overview_of(dataset: Dataset, progress: Progress = unwatched) -> Overview:
    side, towers = 0.0, dataset.towers
    if towers is None:
        step = dataset.row_count // SAMPLED_ROWS + 1
        bounds = _main_area(*np.hstack(dataset.map(partial(_sampled, step), progress)))
        side = max(bounds[2] - bounds[0], bounds[3] - bounds[1]) / CELLS_ACROSS
    parts = dataset.map(partial(_counted, side), progress)
    counts = {}
    for name in parts[0][1]:
        rows = pd.concat(tables[name] for _, tables in parts)
        counts[name] = rows.groupby(["lat", "lon"] if name == "spots" else "at", as_index=False).sum()
    spots = counts["spots"]
    if towers is not None:
        bounds = _main_area(spots["lat"].to_numpy(), spots["lon"].to_numpy())
    counts["spots"] = spots.sort_values("rows", kind="stable")[-MOST_SPOTS:].reset_index(drop=True)
    people = pd.concat(covered for covered, _ in parts).sort_values("person", ignore_index=True)
    return Overview(coverage=people, counts=counts, bounds=bounds, spots=len(spots), square_degrees=side)


def _sampled(step: int, part: Dataset, _: Progress) -> Floats:
    return np.reshape(used_positions(part), (2, part.row_count, -1))[:, ::step].reshape(2, -1)


def _main_area(lat: Floats, lon: Floats) -> Bounds:
    """The box round most positions, so that a few far journeys do not shrink the city to a dot."""
    boxes = [marks.bounds_of(lat, lon, outliers=share) for share in (0, 0.005, 0.03, 0.1, 0.2)]
    spans = [max(east - west, north - south) for west, south, east, north in boxes]
    return next(box for box, span in zip(boxes, spans, strict=True) if span <= 6 * spans[-1])


def _counted(side: float, part: Dataset, _: Progress) -> tuple[pd.DataFrame, dict[str, pd.DataFrame]]:
    def table(group: Ints, **columns: np.ndarray) -> pd.DataFrame:
        person = part.rows["person"]
        if len(group) > len(person):  # both ends of each trip
            person = pd.Series(person.array.repeat(2))
        rows, people = count_by(person, group, len(next(iter(columns.values()))))
        return pd.DataFrame({**columns, "rows": rows, "people": people})[rows > 0]

    if (towers := part.towers) is not None:
        spot, lat, lon = codes(part.rows["tower"]), towers["lat"].to_numpy(), towers["lon"].to_numpy()
    else:
        lat, lon = used_positions(part)
        # A spot is at its square's middle: the mean of the rows could be one heavy logger's home.
        spot, squares = pd.factorize(np.rint(lat / side) + 1j * np.rint(lon / side))
        lat, lon = np.clip(squares.real * side, -90, 90), squares.imag * side
    tables = {"spots": table(spot, lat=lat, lon=lon)}
    if columns := time_columns(part):
        hours = wall_clock(microseconds(part.rows[columns[0]]), part.timezone) // HOUR
        day = hours // (DAY // HOUR)
        hour, first_monday = hours - day * 24, day.min() - (day.min() + 3) % 7
        days, day = np.arange(first_monday, day.max() + 1), day - first_monday
        tables |= {"hours": table(hour, at=np.arange(24))}
        tables |= {"days": table(day, at=days), "weeks": table(day // 7, at=days[::7])}
        if part.kind == "fixes":
            tables["moving_hours"] = table(np.where(_moves(part), hour, -1), at=np.arange(24))
    return coverage(part), tables


def _moves(part: Dataset) -> np.ndarray:
    lat, lon = used_positions(part)
    moved = np.append(False, np.abs(np.diff(lat)) + np.abs(np.diff(lon)) > 0.001)
    moved[person_offsets(part.rows)[:-1]] = False
    return moved
