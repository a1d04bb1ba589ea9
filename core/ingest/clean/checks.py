"""All the rows of some people as a `Dataset`: the checks that compare one row with another."""

from collections import Counter
from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd
import pyarrow as pa

from ...data.clock import DAY, HOUR
from ...data.columns import instants
from ...data.dataset import PLACES_PER_PERSON, Dataset, Kind
from ...data.geo import KM_PER_DEGREE
from ...data.import_report import MISSING_TOWER, ImportReport
from ...wording import counted
from .. import limits
from ..params import ReadParams
from ..parse.clock import LENGTH
from ..parse.timezones import both_instants, to_instants
from ..parse.towers import Sites
from ..readers.table import Tally
from .clashes import clashes
from .dates import ROLLOVER_DAYS, stray_dates
from .devices import second_devices
from .jumps import find_jumps
from .order import sorted_rows
from .rows import Rows

GOLDEN = (5**0.5 - 1) / 2
"""Its multiples spread over a person's rows evenly, and in step with no rhythm of theirs."""
MOST_VOTES = 100
"""A person's say in the kind grows with their rows up to this, so that one logger outvotes no crowd."""


@dataclass(frozen=True, kw_only=True)
class Context:
    """What all parts of one input share."""

    name: str
    kind: Kind
    timezone: str
    params: ReadParams
    sites: Sites | None
    may_be_check_ins: bool
    tests_people: bool
    has_lines: bool


@dataclass
class Findings:
    """What the checks dropped and counted. Those of parts add up to the whole's."""

    tally: Tally = field(default_factory=Tally)
    counts: Counter[str] = field(default_factory=Counter)

    def __add__(self, other: "Findings") -> "Findings":
        return Findings(Tally(self.tally.report + other.tally.report), self.counts + other.counts)

    @property
    def are_check_ins(self) -> bool:
        return self.counts["votes"] >= 10 and 2 * self.counts["sparse"] > self.counts["votes"]

    @property
    def notes(self) -> list[str]:
        sparse = "The rows are too sparse to show stays, so they are check-ins, weighted by visits."
        mended = (
            f"{counted(self.counts['rolled over'], 'row')} lay {ROLLOVER_DAYS:,} days early, as when a GPS"
            " receiver's count of weeks rolls over, and were put back."
        )
        return [sparse] * self.are_check_ins + [mended] * bool(self.counts["rolled over"])


def clean_rows(batches: list[pa.Table], context: Context, *, whole: bool) -> tuple[Dataset | None, Findings]:
    """The dataset is None if no row is left. Only the `whole` input can turn out to be check-ins here.

    Empties `batches`, to free their memory.
    """
    if not sum(map(len, batches)):
        return None, Findings()
    rows, kind = Rows([batch for batch in batches if len(batch)]), context.kind
    found = Findings(rows.tally)
    batches.clear()
    if kind != "places":
        _localise(rows, context.params.file_timezone or context.timezone)
    if kind == "stays":
        rows.drop("does not end after it starts", rows["end"] <= rows["time"])
    if kind == "trips":
        rows.drop("ends before it starts", rows["end"] < rows["time"])
    if context.sites:
        _match_towers(rows, context.sites)
    if not len(rows["person"]):
        return None, found
    _sort(rows)
    if kind != "places":
        _mend_dates(rows, found)
    if context.may_be_check_ins:
        found.counts.update(_votes(rows))
        kind = "check-ins" if whole and found.are_check_ins else kind
    if kind == "fixes" and "device" in rows.columns:
        others = second_devices(*(rows[name] for name in ("person", "device", "time", "lat", "lon")))
        rows.drop("from a second device, while the one that moves more was on", others)
    towers = context.sites.towers if context.sites else None
    if context.tests_people and kind != "places":
        lat, lon = (
            rows[axis] if towers is None else towers[axis].to_numpy()[rows["tower"]]
            for axis in ("lat", "lon")
        )
        end = rows.columns.get("end", rows["time"])
        found.counts["clashes"] = int(clashes(kind, rows["person"], rows["time"], end, lat, lon))
    if kind == "fixes" and (kmh := context.params.jump_speed_kmh):
        jumps = find_jumps(rows["person"], rows["time"], rows["lat"], rows["lon"], kmh)
        rows.drop("impossible jump", jumps)
        found.counts["jumps"] = int(jumps.sum())
    if kind in ("places", "check-ins"):
        _check_places(rows)
    rows.tally.report = replace(rows.tally.report, rows_kept=len(rows["person"]))
    table = _frame(rows, kind, context)
    return Dataset(kind=kind, rows=table, timezone=context.timezone, towers=towers, name=context.name), found


def _localise(rows: Rows, zone: str) -> None:
    naive, time = rows.columns.pop("time_naive").view(bool), rows["time"]
    if naive.any():
        at = slice(None) if naive.all() else naive
        time[at] = to_instants(time[at], rows["person"][at], zone)
        if not naive.all():
            rows.tally.note(f"Some times state no zone, and were read as {zone}.")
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
    others = [
        rows[name]
        for name in ("end", "lat", "lon", "end_lat", "end_lon", "tower", "weight")
        if name in rows.columns
    ]
    time = rows["time"] if timed else np.rint(rows["lat"] * 1e9).astype(np.int64)
    order, repeats = sorted_rows(rows["person"], time, others, keep_repeats=not timed)
    rows.count("repeated row", repeats)
    if order is not None:
        rows.keep(order)


def _mend_dates(rows: Rows, found: Findings) -> None:
    shift, stray = stray_dates(rows["person"], rows["time"])
    if len(shift):
        for name in rows.columns.keys() & {"time", "end"}:
            rows[name][shift] += ROLLOVER_DAYS * DAY
        found.counts["rolled over"] = len(shift)
    if len(stray):
        rows.drop("dated years from the person's other rows", np.isin(np.arange(len(rows["time"])), stray))
    if len(shift):
        _sort(rows)


def _votes(rows: Rows) -> dict[str, int]:
    """Someone is sparse if most of their rows are over half an hour apart, and few could be one stay."""
    person, lat, lon = rows["person"], rows["lat"], rows["lon"]
    offsets = np.searchsorted(person, np.arange(len(rows.names["person"]) + 1, dtype=person.dtype))
    steps = (np.diff(offsets) - 1).clip(0)
    votes = steps.clip(max=MOST_VOTES)
    voter = np.arange(len(votes)).repeat(votes)
    turn = np.arange(len(voter)) - (votes.cumsum() - votes)[voter]
    at = offsets[voter] + (turn * GOLDEN % 1 * steps[voter]).astype(np.int64)
    at = np.where(steps[voter] > MOST_VOTES, at, offsets[voter] + turn)
    waits = rows["time"][at + 1] - rows["time"][at]
    long = waits > HOUR // 2
    east = (lon[at + 1] - lon[at]) * np.cos(np.radians(lat[at]))
    stayed = long & (waits <= 12 * HOUR) & (np.hypot(lat[at + 1] - lat[at], east) * KM_PER_DEGREE < 0.05)
    apart, still = (np.bincount(voter, each, len(votes)) for each in (long, stayed))
    return {"votes": int(votes.sum()), "sparse": int(votes[(2 * apart > votes) & (4 * still < votes)].sum())}


def _check_places(rows: Rows) -> None:
    for person in np.flatnonzero(np.bincount(rows["person"]) > PLACES_PER_PERSON):
        own = slice(*np.searchsorted(rows["person"], [person, person + 1]))
        places = len(pd.unique(rows["lat"][own] + 1j * rows["lon"][own]))
        limits.check_limit(places, PLACES_PER_PERSON, f"{rows.names['person'][person]} has too many places")


def _frame(rows: Rows, kind: Kind, context: Context) -> pd.DataFrame:
    table = {"person": rows.categorical("person")}
    for name, shown in (("time", "start" if "end" in rows.columns else "time"), ("end", "end")):
        if name in rows.columns:
            table[shown] = instants(rows[name])
    table |= {
        name: rows[name] for name in ("lat", "lon", "end_lat", "end_lon", "weight") if name in rows.columns
    }
    if context.has_lines:
        table["line"] = pd.Series(rows.columns.get("line", [None] * len(rows["person"])), dtype=object)
    if kind == "fixes" and "accuracy" in rows.columns and rows["accuracy"].any():
        table["accuracy"] = rows["accuracy"]
    if context.sites:
        table["tower"] = pd.Categorical.from_codes(rows["tower"], rows.names["tower"], validate=False)
    return pd.DataFrame(table, copy=False)
