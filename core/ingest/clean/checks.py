"""All the rows of some people as a `Dataset`: the checks that compare one row with another."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from ...data.columns import MICROSECONDS, instants
from ...data.dataset import PLACES_PER_PERSON, Dataset, Kind
from ...data.geo import distance_km
from ...data.import_report import MISSING_TOWER, ImportReport
from .. import limits
from ..params import ReadParams
from ..parse.convert import LENGTH
from ..parse.timezones import both_instants, to_instants
from ..parse.towers import Sites
from .jumps import find_jumps
from .order import sorted_rows
from .rows import Rows

SPARSE_NOTE = "The rows are too sparse to show stays, so they are check-ins, weighted by visits."


@dataclass(frozen=True, kw_only=True)
class Context:
    """What all parts of one input share."""

    name: str
    kind: Kind
    timezone: str
    params: ReadParams
    sites: Sites | None
    may_be_check_ins: bool


def clean_rows(batches: list[pa.Table], context: Context) -> tuple[Dataset | None, ImportReport]:
    """The dataset is None if no row is left. Empties `batches`, to free their memory."""
    if not sum(map(len, batches)):
        return None, ImportReport()
    rows, kind = Rows([batch for batch in batches if len(batch)]), context.kind
    batches.clear()
    if kind != "places":
        _localise(rows, context.params.file_timezone or context.timezone)
    if kind == "stays":
        rows.drop("does not end after it starts", rows["end"] <= rows["time"])
    if context.sites:
        _match_towers(rows, context.sites)
    if not len(rows["person"]):
        return None, rows.tally.report
    _sort(rows)
    if kind == "fixes" and context.may_be_check_ins and _sparse(rows):
        kind = "check-ins"
        rows.tally.note(SPARSE_NOTE)
    if kind == "fixes" and (kmh := context.params.jump_speed_kmh):
        rows.drop("impossible jump", find_jumps(rows["person"], rows["time"], rows["lat"], rows["lon"], kmh))
    if kind in ("places", "check-ins"):
        _check_places(rows)
    report = replace(rows.tally.report, rows_kept=len(rows["person"]))
    towers = context.sites.towers if context.sites else None
    table = _frame(rows, kind, towers)
    dataset = Dataset(kind=kind, rows=table, timezone=context.timezone, towers=towers, name=context.name)
    return replace(dataset, report=report), report


def _localise(rows: Rows, zone: str) -> None:
    naive, time = rows.columns.pop("time_naive").view(bool), rows["time"]
    if naive.any():
        at = slice(None) if naive.all() else naive
        time[at] = to_instants(time[at], rows["person"][at], zone)
        rows.tally.note(f"Times with no zone were read as {zone}.")
    if "end" in rows.columns:
        form, end = rows.columns.pop("end_naive"), rows["end"]
        earlier, later = both_instants(end[form == 1], zone)
        end[form == 1] = np.where(earlier > time[form == 1], earlier, later)
        end[form == LENGTH] += time[form == LENGTH]


def _match_towers(rows: Rows, sites: Sites) -> None:
    keys = rows.names["tower"]
    tower = sites.tower_of.reindex(keys, fill_value=-1).to_numpy(np.int32)
    if (tower < 0).any():
        counts = np.bincount(rows["tower"], minlength=len(keys)) * (tower < 0)
        missing = dict(zip(keys[counts > 0], counts[counts > 0].tolist(), strict=True))
        rows.tally.report += ImportReport(missing_towers=missing)
        if missing:
            rows.drop(MISSING_TOWER, (tower < 0)[rows["tower"]])
    rows.columns["tower"], rows.names["tower"] = tower[rows["tower"]], pd.Index(sites.towers["tower"].array)


def _sort(rows: Rows) -> None:
    """A places table's repeated rows are records of their place, so they all stay."""
    timed = "time" in rows.columns
    others = [rows[name] for name in ("end", "lat", "lon", "tower", "weight") if name in rows.columns]
    time = rows["time"] if timed else np.rint(rows["lat"] * 1e9).astype(np.int64)
    order, repeats = sorted_rows(rows["person"], time, others, keep_repeats=not timed)
    rows.count("repeated row", repeats)
    if order is not None:
        rows.keep(order)


def _sparse(rows: Rows) -> bool:
    """Most rows are over half an hour apart, and few repeat the position before them."""
    later = np.flatnonzero(rows["person"][1:] == rows["person"][:-1]) + 1
    later = later[:: max(len(later) // 50_000, 1)]
    if len(later) < 10 or np.median(rows["time"][later] - rows["time"][later - 1]) <= 1800 * MICROSECONDS:
        return False
    km = distance_km(rows["lat"][later], rows["lon"][later], rows["lat"][later - 1], rows["lon"][later - 1])
    return bool(np.mean(km < 0.05) < 0.25)


def _check_places(rows: Rows) -> None:
    for person in np.flatnonzero(np.bincount(rows["person"]) > PLACES_PER_PERSON):
        own = slice(*np.searchsorted(rows["person"], [person, person + 1]))
        places = len(pd.unique(rows["lat"][own] + 1j * rows["lon"][own]))
        limits.check_limit(places, PLACES_PER_PERSON, f"{rows.names['person'][person]} has too many places")


def _frame(rows: Rows, kind: Kind, towers: pd.DataFrame | None) -> pd.DataFrame:
    table = {"person": rows.categorical("person")}
    for name, shown in (("time", "start" if kind == "stays" else "time"), ("end", "end")):
        if name in rows.columns:
            table[shown] = instants(rows[name])
    table |= {name: rows[name] for name in ("lat", "lon", "weight") if name in rows.columns}
    if kind == "fixes" and "accuracy" in rows.columns and rows["accuracy"].any():
        table["accuracy"] = rows["accuracy"]
    if towers is not None:
        table["tower"] = pd.Categorical.from_codes(rows["tower"], rows.names["tower"], validate=False)
    return pd.DataFrame(table, copy=False)
