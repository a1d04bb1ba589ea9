"""One batch of a file's cells as typed rows. Rows that cannot stand alone are dropped here."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...data.clock import DAY
from ...data.columns import MICROSECONDS
from ...data.geo import Floats, Ints
from ...data.import_report import EXAMPLES, ImportReport
from ..infer.names import plain
from ..infer.plan import Plan
from ..infer.recognise import TOWER_KEY
from ..params import ReadParams
from ..readers.sources import OWNER
from ..readers.table import Tally
from .positions import faults, positions, wrapped
from .times import LATEST, NO_TIME, clock_seconds, joined, parse_times
from .towers import antenna_keys
from .values import Mask, encoded, flat, is_blank, is_false, is_true, numbers, text


@dataclass(frozen=True)
class Batch:
    """Ids are dictionaries, and a time is a wall-clock time where its `_naive` column says so."""

    rows: pa.Table
    report: ImportReport
    antennas: pd.DataFrame | None = None


def convert(cells: pa.Table, plan: Plan, params: ReadParams) -> Batch:
    roles, tally = plan.roles, Tally()
    columns: dict[str, pa.Array | np.ndarray] = {}
    problems: dict[str, Mask] = {}
    if "visible" in roles:
        mark = "not visible" if plain(roles["visible"]) == "visible" else "invalid"
        problems[f"marked {mark}"] = is_false(cells[roles["visible"]])
    if plan.outlier_columns:
        marks = [is_true(cells[name]) for name in plan.outlier_columns]
        problems["marked as an outlier"] = np.logical_or.reduce(marks)
    if "time" in roles:
        start, naive = _times(cells, plan, "time", "date")
        columns["time_naive"] = naive.view(np.int8)  # Arrow packs booleans into bits, which are slow to move
        columns["time"], problems["no readable time"] = start, start == NO_TIME
    if plan.kind == "stays":
        end, columns["end_naive"] = _ends(cells, plan, start)
        columns["end"], problems["no readable end"] = end, end == NO_TIME
    columns["person"], problems["no person id"] = _ids(cells[roles.get("person", OWNER)])
    if plan.placed:
        lat, lon = positions(cells, roles, plan.crs, params.swap_lat_lon)
        problems |= faults(lat, lon)
        columns |= {"lat": lat, "lon": wrapped(lon)}
    if "tower" in roles:
        columns["tower"], unnamed = _ids(
            antenna_keys(cells, [roles[role] for role in TOWER_KEY if role in roles])
        )
        problems |= {} if plan.placed else {"no tower id": unnamed}
    if plan.kind == "places":
        weight = _amounts(cells, plan, "weight") if "weight" in roles else np.ones(len(cells))
        columns["weight"], problems["no positive weight"] = weight, ~(np.isfinite(weight) & (weight > 0))
    if "accuracy" in roles:
        accuracy = _amounts(cells, plan, "accuracy")
        columns["accuracy"] = np.nan_to_num(accuracy).clip(0, 1e6).astype(np.float32)
        if params.max_accuracy_m:
            problems[f"accuracy worse than {params.max_accuracy_m} m"] = accuracy > params.max_accuracy_m
    dropped = _count(problems, cells.select(list(dict.fromkeys(roles.values()))), tally)
    rows = pa.table(columns).filter(~dropped) if dropped.any() else pa.table(columns)
    if plan.kind == "events" and plan.placed:
        return _with_antennas(rows, tally.report)
    return Batch(rows, tally.report)


def _ids(column: pa.Array) -> tuple[pa.Array, Mask]:
    """`NA` and `None` can be someone's initials or name, so they count as ids."""
    codes, names = encoded(column)
    blank = is_blank(names) & ~pc.is_in(names, pa.array(["NA", "None"])).to_numpy(zero_copy_only=False)
    return pa.DictionaryArray.from_arrays(codes, names, safe=False), blank.take(codes)


def _times(cells: pa.Table, plan: Plan, time: str, date: str) -> tuple[Ints, Mask]:
    column = cells[plan.roles[time]]
    if date in plan.roles:
        column = joined(cells[plan.roles[date]], column, plan.clock_digits)
    values, naive = parse_times(column, plan.day_first)
    return values, naive & (not plan.in_utc)


def _ends(cells: pa.Table, plan: Plan, start: Ints) -> tuple[Ints, Mask]:
    if "end" not in plan.roles:
        column = flat(cells[plan.roles["duration"]])
        if pa.types.is_duration(column.type):
            seconds = column.to_pandas().dt.total_seconds().to_numpy()
        else:
            seconds = _amounts(cells, plan, "duration") * plan.duration_seconds
            seconds = np.where(np.isnan(seconds), clock_seconds(column), seconds)
        known = np.abs(seconds) < LATEST / MICROSECONDS
        length = np.rint(np.where(known, seconds, 0) * MICROSECONDS).astype(np.int64)
        return np.where(known, length, NO_TIME), np.full(len(start), LENGTH, np.int8)
    same_day = plan.end_is_clock and "end_date" not in plan.roles
    end, naive = _times(cells, plan, "end", "date" if same_day else "end_date")
    return end + DAY * (same_day & (end < start) & (end != NO_TIME)), naive.astype(np.int8)


LENGTH = 2
"""In `end_naive`: the end is still a length of time, to be added once the start is an instant."""


def _amounts(cells: pa.Table, plan: Plan, role: str) -> Floats:
    """1,234 and 1.234 are read as the table's own latitudes spell their decimals."""
    return numbers(
        cells[plan.roles[role]], comma_groups=not plan.decimal_comma, dot_groups=plan.decimal_comma
    )


def _count(problems: dict[str, Mask], cells: pa.Table, tally: Tally) -> Mask:
    """Count each faulty row under its first reason. Wholly empty rows are not rows."""
    dropped = np.logical_or.reduce(list(problems.values()))
    at = np.flatnonzero(dropped)
    if not at.size:
        return dropped
    shown = {name: text(cells[name].take(at)) for name in cells.column_names if name != "geometry"}
    pending = np.logical_or.reduce(
        [pc.not_equal(each, "").to_numpy(zero_copy_only=False) for each in shown.values()]
    )
    pending = pending | (~problems["no position"][at] if "no position" in problems else False)
    for reason, mask in problems.items():
        rows = np.flatnonzero(pending & mask[at])
        examples = (
            ", ".join(f"{name}: {each[row]}" for name, each in shown.items()) for row in rows[:EXAMPLES]
        )
        tally.drop(reason, len(rows), examples)
        pending[rows] = False
    return dropped


def _with_antennas(rows: pa.Table, report: ImportReport) -> Batch:
    """Positions in a log move to a table of antennas. One with no id is named by its position."""
    lat, lon = (rows[name].to_numpy() for name in ("lat", "lon"))
    codes, _ = pd.factorize(np.rint(lat * 1e6).astype(np.int64) * 2**30 + np.rint(lon * 1e6).astype(np.int64))
    if "tower" in rows.column_names:
        codes, _ = pd.factorize(codes.astype(np.int64) * 2**31 + encoded(rows["tower"])[0])
    example = np.zeros(codes.max(initial=-1) + 1, np.int64)
    example[codes] = np.arange(len(codes))
    antennas = pd.DataFrame({"lat": lat[example].round(6), "lon": lon[example].round(6)})
    spot = antennas["lat"].astype("str") + " " + antennas["lon"].astype("str")
    ids = text(rows["tower"].take(example)).to_pandas() if "tower" in rows.column_names else spot
    antennas = antennas.assign(tower=ids.where(ids != "", spot), key=ids + "@" + spot)
    tower = pa.DictionaryArray.from_arrays(
        codes.astype(np.int32), flat(pa.array(antennas["key"], pa.string()))
    )
    return Batch(
        rows.select(["time_naive", "time", "person"]).append_column("tower", tower), report, antennas
    )
