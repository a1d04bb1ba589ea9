"""Everything that must be settled about a source before its rows can be converted, one batch at a time."""

import re
from dataclasses import dataclass

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from ...data.dataset import Kind
from ...data.import_report import Layout
from ...errors import MobilensError
from ..limits import NeedsSetting
from ..params import AUTO, SECONDS_IN, ReadParams
from ..parse.positions import check_degrees, positions
from ..parse.times import DAY_AND_MONTH, clock_seconds
from ..parse.values import encoded, matches, numbers
from ..readers.header import UNNAMED
from ..readers.sources import Source
from ..readers.table import Tally
from .names import named, plain
from .recognise import POSITION, is_clock, recognise

FIRST_ROWS = 5


@dataclass(frozen=True, kw_only=True)
class Plan:
    source: Source
    kind: Kind
    roles: dict[str, str]
    crs: str
    in_utc: bool
    """Whether times with no zone are UTC, by the format or by their column's name."""
    day_first: bool
    clock_digits: int
    end_is_clock: bool
    duration_seconds: float
    decimal_comma: bool
    outlier_columns: list[str]
    """Movebank has three, and a mark in any of them counts."""

    @property
    def placed(self) -> bool:
        return bool(self.roles.keys() & set(POSITION))


def make_plan(source: Source, params: ReadParams, has_towers: bool, tally: Tally) -> Plan:
    kind, roles = recognise(source, params, has_towers)
    crs = checked_crs(source, roles, params.crs, params.swap_lat_lon) if roles.keys() & set(POSITION) else ""
    if source.columns[0].startswith(UNNAMED):
        tally.note(f"{source.name} has no header, so its columns' roles were guessed from their values.")
    if "person" not in roles and source.first.format != "GeoLife":
        people = sorted({table.person for table in source.tables})
        whom = (
            f"one person, {people[0]}" if len(people) == 1 else f"{len(people):,} people, by file or folder"
        )
        tally.note(f"There is no person column, so the rows are {whom}.")
    clocks = source.cells(roles["time"]) if "date" in roles else pa.array([""])
    short = matches(clocks, r"^\d{0,4}$").all() and np.nan_to_num(numbers(clocks)).max() < 2400
    utc = source.first.timezone == "UTC" or "individual-local-identifier" in map(_dashed, source.columns)
    return Plan(
        source=source,
        kind=kind,
        roles=roles,
        crs=crs,
        in_utc=not params.file_timezone and (utc or bool(re.search("utc|gmt", plain(roles.get("time", ""))))),
        day_first=_day_first(source, roles, params, tally),
        clock_digits=6 if not short else 4 if np.nan_to_num(numbers(clocks)).max() > 24 else 2,
        end_is_clock="end" in roles and is_clock(source, roles["end"]),
        duration_seconds=_duration_unit(source, roles["duration"], params) if "duration" in roles else 1,
        decimal_comma="lat" in roles and bool(matches(source.cells(roles["lat"]), r",\d+$").any()),
        outlier_columns=_outlier_columns(source, roles, params),
    )


def _outlier_columns(source: Source, roles: dict[str, str], params: ReadParams) -> list[str]:
    """Movebank's `visible` sums them up, and there a person can overrule an algorithm."""
    if "outlier" not in roles or "outlier" in params.columns:
        return [roles["outlier"]] if "outlier" in roles else []
    return [] if plain(roles.get("visible", "")) == "visible" else named("outlier", source.columns)


def _dashed(name: str) -> str:
    """Movebank, whose times are UTC, spells its names with dashes, dots or underscores."""
    return re.sub(r"[._ ]", "-", name.lower())


def checked_crs(source: Source, roles: dict[str, str], given: str, swap: bool) -> str:
    """The coordinate system to convert from, if any, once the first rows prove to be degrees in it."""
    crs = given or source.first.crs
    if not crs and "geometry" in roles and len(cells := source.cells(roles["geometry"])):
        crs = "".join(f"EPSG:{code}" for code in re.findall(r"^SRID=(\d+);", cells[0].as_py()))
    plane_names = not crs and plain(roles.get("lat", "")) in ("y", "northing", "ycoord")
    check_degrees(*positions(source.sample, roles, crs, swap), source.name, plane_names)
    return crs


def _day_first(source: Source, roles: dict[str, str], params: ReadParams, tally: Tally) -> bool:
    """How to read 03/04/2024: as the first date that can only be read one way, however far down it is."""
    columns = list({roles[role] for role in ("date", "time", "end_date", "end") if role in roles})
    columns = [name for name in sorted(columns) if matches(source.cells(name), DAY_AND_MONTH).any()]
    if params.date_order != AUTO or not columns:
        return params.date_order == "day-first"
    example, dotted = "", True
    for batch in source.batches(columns, Tally()):
        cells = pa.concat_arrays([encoded(batch[name])[1] for name in columns])
        cells = cells.filter(matches(cells, DAY_AND_MONTH))
        first, mark, second = pc.extract_regex(cells, DAY_AND_MONTH).flatten()
        a, b = numbers(first), numbers(second)
        days, months = cells.filter((a > 12) & (b <= 12)), cells.filter((b > 12) & (a <= 12))
        if len(days) and len(months):
            raise MobilensError(f"{source.name} mixes orders of day and month: {days[0]} and {months[0]}.")
        if len(days) or len(months):
            return bool(len(days))
        example = example or next(iter(cells.filter(a != b)[:1].to_pylist()), "")
        dotted &= bool(matches(mark, r"\.").all())
    if example and not dotted:
        question = f"In {source.name}, does {example} give the day or the month first?"
        raise NeedsSetting(question, "date_order", "day-first or --date-order month-first")
    if example:
        tally.note(f"Dates with dots, such as {example}, were read day first.")
    return True


def _duration_unit(source: Source, column: str, params: ReadParams) -> float:
    if params.duration_unit != AUTO:
        return SECONDS_IN[params.duration_unit]
    for ending, seconds in (("ms", 0.001), ("min(ute)?s?", 60), ("h|hours?", 3600), ("s|sec(ond)?", 1)):
        if re.search(f"({ending})$", plain(column)):
            return seconds
    if (
        pa.types.is_duration(source.sample[column].type)
        or np.isfinite(clock_seconds(source.cells(column))).any()
    ):
        return 1
    question = f"Is {column} in {source.name} in seconds, minutes or hours?"
    raise NeedsSetting(question, "duration_unit", "seconds, minutes or hours")


def layout_of(source: Source, roles: dict[str, str], format: str = "") -> Layout:
    shown = {name: source.cells(name)[:FIRST_ROWS].to_pylist() for name in roles.values()}
    return Layout(
        name=source.name,
        files=len(source.tables),
        format=format or source.first.format,
        columns=source.columns,
        roles=roles,
        first_rows={name: [cell[:80] for cell in cells] for name, cells in shown.items() if any(cells)},
    )
