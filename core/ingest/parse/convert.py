"""One batch of a file's cells as typed rows. Rows that cannot stand alone are dropped here."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...data.geo import Floats
from ...data.import_report import EXAMPLES, MISSING_STOP, ImportReport
from ..infer.ids import MAY_BE_NAMES
from ..infer.names import TOWER_KEY, plain, words
from ..infer.plan import Plan
from ..params import ReadParams
from ..readers.sources import FILE, ROW
from ..readers.table import Tally
from .clock import LENGTH
from .hashing import hashes
from .positions import ends_and_lines, faults, positions, wrapped
from .times import NO_TIME
from .towers import Key
from .values import Mask, encoded, flat, is_blank, is_false, is_true, numbers, text

METRES_IN = {"mm": 0.001, "cm": 0.01, "ft": 0.3048, "feet": 0.3048, "km": 1000}
Columns = dict[str, pa.Array | np.ndarray]


@dataclass(frozen=True)
class Batch:
    """Ids are dictionaries, and a time is a wall-clock time where its `_naive` column says so."""

    rows: pa.Table
    report: ImportReport
    antennas: pd.DataFrame | None = None
    stops: pa.Array | None = None
    """The ids of those that its trips use."""


def wanted_columns(plan: Plan) -> list[str]:
    by_file = bool(plan.owners or plan.clock.dates)
    others = [*plan.outlier_columns, *[FILE] * by_file, *[ROW] * (plan.people.rule == "row")]
    return list(dict.fromkeys([*_role_columns(plan), *others]))


def _role_columns(plan: Plan) -> list[str]:
    return list(dict.fromkeys(part for name in plan.used.values() for part in plan.source.parts(name)))


def convert(cells: pa.Table, plan: Plan, params: ReadParams) -> Batch:
    roles, tally = plan.used, Tally()
    problems: dict[str, Mask] = {}
    if "visible" in roles:
        mark = "not visible" if plain(roles["visible"]) == "visible" else "invalid"
        problems[f"marked {mark}"] = is_false(cells[roles["visible"]])
    if plan.outlier_columns:
        marks = [is_true(cells[name]) for name in plan.outlier_columns]
        problems["marked as an outlier"] = np.logical_or.reduce(marks)
    person, nobody = _people(cells, plan)
    columns = _when(cells, plan, person.indices.to_numpy(), problems) | {"person": person}
    problems["no person id"] = nobody
    columns |= _where(cells, plan, problems)
    if plan.kind == "places":
        weight = _amounts(cells, plan, "weight") if "weight" in roles else np.ones(len(cells))
        columns["weight"], problems["no positive weight"] = weight, ~(np.isfinite(weight) & (weight > 0))
    if "accuracy" in roles:
        accuracy = _amounts(cells, plan, "accuracy") * METRES_IN.get(
            "".join(words(roles["accuracy"])[-1:]), 1
        )
        columns["accuracy"] = np.nan_to_num(accuracy).clip(0, 1e6).astype(np.float32)
        if params.max_accuracy_m:
            problems[f"accuracy worse than {params.max_accuracy_m} m"] = accuracy > params.max_accuracy_m
    if "device" in roles:
        codes, devices = encoded(cells[roles["device"]])
        columns["device"] = np.where(is_blank(devices), 0, hashes(devices))[codes]
    dropped = _count(problems, cells.select(_role_columns(plan)), tally)
    rows = pa.table(columns).filter(~dropped) if dropped.any() else pa.table(columns)
    if plan.kind == "events" and plan.placed:
        return _with_antennas(rows, tally.report)
    if plan.key and plan.key.far_columns:
        stops = [flat(plan.key.ids(cells, far=far)).filter(~dropped).unique() for far in (False, True)]
        return Batch(rows, tally.report, stops=pa.concat_arrays(stops))
    return Batch(rows, tally.report)


def _ids(column: pa.Array, blanks: tuple[str, ...] = ()) -> tuple[pa.Array, Mask]:
    codes, names = encoded(column)
    someone = pc.is_in(names, pa.array([each for each in MAY_BE_NAMES if each not in blanks], pa.string()))
    blank = is_blank(names) & ~someone.to_numpy(zero_copy_only=False)
    return pa.DictionaryArray.from_arrays(codes, names, safe=False), blank.take(codes)


def _people(cells: pa.Table, plan: Plan) -> tuple[pa.Array, Mask]:
    """Several parts are joined, as in `7000-1`."""
    parts = [
        _ids(cells[name], plan.blanks) for name in plan.people.columns or [ROW] * (plan.people.rule == "row")
    ]
    if plan.owners:
        parts.insert(0, _ids(pa.DictionaryArray.from_arrays(flat(cells[FILE]), pa.array(plan.owners))))
    if len(parts) == 1:
        return parts[0]
    joined = pc.binary_join_element_wise(*(flat(ids) for ids, _ in parts), "-")
    return _ids(joined)[0], np.logical_or.reduce([blank for _, blank in parts])


def _when(cells: pa.Table, plan: Plan, person: np.ndarray, problems: dict[str, Mask]) -> Columns:
    if plan.kind == "places":
        return {}
    start, naive = plan.clock.starts(cells, person)
    problems["no readable time"] = start == NO_TIME
    columns: Columns = {"time_naive": naive.view(np.int8), "time": start}  # Arrow's booleans are slow to move
    if plan.kind in ("stays", "trips"):
        end, form = plan.clock.ends(cells, start, person)
        if plan.kind == "trips":  # which is still known to have been made
            end, form = (
                np.where(end == NO_TIME, 0, end),
                np.where(end == NO_TIME, LENGTH, form).astype(np.int8),
            )
        columns |= {"end_naive": form, "end": end}
        problems["no readable end"] = end == NO_TIME
    return columns


def _where(cells: pa.Table, plan: Plan, problems: dict[str, Mask]) -> Columns:
    roles, frame = plan.used, plan.frame
    columns: Columns = {}
    if plan.key and plan.stops is not None:
        columns |= plan.key.ends(cells, plan.stops)
        problems[MISSING_STOP] = np.isnan(columns["lat"] + columns["end_lat"])
        return columns
    if plan.kind == "trips":
        columns |= ends_and_lines(cells, roles, frame.crs, frame.swap)
    elif plan.placed:
        columns["lat"], columns["lon"] = positions(cells, roles, frame.crs, frame.swap)
    for prefix in [each for each in ("", "end_") if f"{each}lat" in columns]:
        for reason, mask in faults(columns[f"{prefix}lat"], columns[f"{prefix}lon"]).items():
            problems[reason] = problems[reason] | mask if prefix else mask
        columns[f"{prefix}lon"] = wrapped(columns[f"{prefix}lon"])
    if "tower" in roles:
        key = plan.key or Key(
            tuple(part for role in TOWER_KEY if role in roles for part in plan.source.parts(roles[role]))
        )
        columns["tower"], unnamed = _ids(key.ids(cells))
        problems |= {} if plan.placed else {"no tower id": unnamed}
    return columns


def _amounts(cells: pa.Table, plan: Plan, role: str) -> Floats:
    """1,234 and 1.234 are read as the table's own latitudes spell their decimals."""
    return numbers(
        cells[plan.roles[role]],
        comma_groups=not plan.clock.decimal_comma,
        dot_groups=plan.clock.decimal_comma,
    )


def _count(problems: dict[str, Mask], cells: pa.Table, tally: Tally) -> Mask:
    """Count each faulty row under its first reason. Wholly empty rows are not rows."""
    dropped = np.logical_or.reduce(list(problems.values()))
    at = np.flatnonzero(dropped)
    if not at.size:
        return dropped
    shown = {
        name: text(cells[name].take(at))
        for name in cells.column_names
        if "binary" not in str(cells[name].type) and not pa.types.is_nested(cells[name].type)
    }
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
