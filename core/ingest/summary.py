"""Who and what a dataset covers, for the Data page and `mobilens inspect` alike."""

import numpy as np
import pandas as pd

from ..data.clock import DAY, wall_clock
from ..data.columns import codes, instants, microseconds, person_offsets
from ..data.dataset import Dataset, Kind
from ..data.geo import Floats
from ..data.import_report import ImportReport, Layout
from ..data.ways import trip_ends

ROW_NAMES = {
    "fixes": "fixes",
    "stays": "stays",
    "places": "place records",
    "check-ins": "check-ins",
    "events": "tower events",
    "trips": "trips",
}


def time_columns(dataset: Dataset) -> tuple[str, ...]:
    """The columns of a row's first and last instant; none for places."""
    return {"places": (), "stays": ("start", "end"), "trips": ("start", "end")}.get(
        dataset.kind, ("time", "time")
    )


def coverage(dataset: Dataset) -> pd.DataFrame:
    """For each person: rows and, where there are times, the first, the last and the local days with a row."""
    offsets = person_offsets(dataset.rows)
    table = pd.DataFrame({"person": dataset.people, "rows": np.diff(offsets)})
    if not time_columns(dataset):
        return table
    first, last = (microseconds(dataset.rows[name]) for name in time_columns(dataset))
    day = wall_clock(first, dataset.timezone) // DAY
    new_day = np.append(True, day[1:] > day[:-1])
    new_day[offsets[:-1]] = True
    return table.assign(
        first=instants(first[offsets[:-1]]),
        last=instants(np.maximum.reduceat(last, offsets[:-1])),
        days=np.add.reduceat(new_day, offsets[:-1], dtype=np.int64),
    )


def used_positions(dataset: Dataset) -> tuple[Floats, Floats]:
    """The latitude and longitude of every row, of both ends of every trip, or of every tower in use."""
    if dataset.kind == "trips":
        return trip_ends(dataset.rows)
    table = dataset.rows
    if dataset.towers is not None:
        table = dataset.towers[np.bincount(codes(table["tower"]), minlength=len(dataset.towers)) > 0]
    return table["lat"].to_numpy(), table["lon"].to_numpy()


def kept_line(report: ImportReport) -> str:
    if not report.dropped:
        return "Every row was kept."
    reasons = "; ".join(f"{reason} ({count:,})" for reason, count in report.dropped.items())
    return f"Kept {report.rows_kept:,} of {report.rows_read:,} rows. Dropped: {reasons}."


def towers_line(report: ImportReport) -> str:
    missing = ", ".join(f"{tower} ({count:,})" for tower, count in list(report.missing_towers.items())[:10])
    rate = np.floor(report.tower_match_rate * 1000) / 1000
    return f"{rate:.1%} of events matched a tower." + (f" Most often missing: {missing}." if missing else "")


def unused_columns(layout: Layout) -> list[str]:
    used = {part for name in layout.roles.values() for part in (name, *name.split("+"))}
    return [name for name in layout.columns if name not in used]


def frame_line(layouts: list[Layout]) -> str:
    """The coordinate systems and the time zones that files were read in."""
    said = {
        "Coordinates": [each.crs for each in layouts],
        "Time zone of the file": [each.zone for each in layouts],
    }
    return " ".join(
        f"{what}: {' and '.join(dict.fromkeys(filter(None, each)))}."
        for what, each in said.items()
        if any(each)
    )


def read_as(kind: Kind, report: ImportReport) -> list[str]:
    """The sentences that every summary of an import has."""
    listed = "stops" if kind == "trips" else "towers"
    towers = f"Of {report.towers_read:,} {listed} read, {report.towers_used:,} are used." * bool(
        report.towers_read
    )
    return list(filter(None, [frame_line(report.layouts), towers]))
