"""Which column plays which role, and what kind of table that makes."""

import numpy as np
import pandas as pd
import pyarrow.compute as pc

from ...data.dataset import Kind
from ..limits import NeedsSetting
from ..params import AUTO, ReadParams
from ..parse.times import CLOCK, NO_TIME, parse_times
from ..parse.values import is_blank, matches, numbers
from ..readers.header import UNNAMED
from ..readers.sources import Source
from .names import NAMES, named, plain, stem

POSITION = ("lat", "lon", "geometry")
TOWER_KEY = ("mcc", "net", "area", "tower")
MARKS = ("visible", "outlier")
FILL_LATER = ("person", "time", "lat", "lon", "accuracy", *MARKS)
USED: dict[Kind, tuple[str, ...]] = {
    "fixes": ("person", "date", "time", *POSITION, "accuracy", *MARKS),
    "check-ins": ("person", "date", "time", *POSITION, "accuracy", *MARKS),
    "stays": ("person", "date", "time", "end_date", "end", "duration", *POSITION, *MARKS),
    "places": ("person", *POSITION, "weight"),
    "events": ("person", "date", "time", *TOWER_KEY, *POSITION, *MARKS),
}


def by_name(source: Source) -> dict[str, str]:
    """For every name in `names.py`, the best column that has values."""
    found = {}
    for role in NAMES:
        columns = named(role, source.columns)
        filled = [each for each in columns if role == "geometry" or not is_blank(source.cells(each)).all()]
        # The sample is only the first rows: an empty person or position column may fill up later.
        if usable := filled or (columns if role in FILL_LATER else []):
            found[role] = usable[0]
    return found


def recognise(source: Source, params: ReadParams, has_towers: bool) -> tuple[Kind, dict[str, str]]:
    found = _by_values(source) if source.columns[0].startswith(UNNAMED) else by_name(source)
    chosen = _chosen(source, params)
    found = {role: name for role, name in found.items() if name not in chosen.values()}
    if "start" in found and ("time" not in found or found.keys() & {"end", "duration"}):
        found["time"] = found["start"]
    if "person" not in found and (ids := _repeating_id(source, set(chosen.values()))):
        found["person"] = ids
    at_towers = {"tower_lat", "tower_lon"} <= found.keys()
    if at_towers and (params.kind in (AUTO, "events") or "lat" not in found):
        found |= {"lat": found["tower_lat"], "lon": found["tower_lon"]}
    roles = {role: name for role, name in (found | chosen).items() if name}
    _settle_clocks(source, roles)
    settle_position(source, roles, prefer_geometry="geometry" in chosen or not chosen.keys() & {"lat", "lon"})
    kind: Kind = _kind(source, roles, has_towers or at_towers or bool(chosen.get("tower")))
    if params.kind != AUTO:
        kind = params.kind  # type: ignore[assignment]
    if "tower" not in chosen and (either := roles.get("tower_or_place") or roles.get("place")):
        roles.setdefault("tower", either)
    if "end" in roles:
        roles.pop("duration", None)
    if kind == "events" and has_towers and "tower" in roles:
        roles = {role: name for role, name in roles.items() if role not in POSITION}
    if kind == "places" and "duration" in roles:
        roles.setdefault("weight", roles["duration"])
    try:
        _require(source, kind, roles)
    except NeedsSetting as error:
        error.roles = roles
        raise
    return kind, {role: roles[role] for role in USED[kind] if role in roles}


def _chosen(source: Source, params: ReadParams) -> dict[str, str]:
    spellings = {plain(name): name for name in source.columns if plain(name)}
    spellings |= {name: name for name in [*source.columns, ""]}
    chosen = {}
    for role, name in params.columns.items():
        column = spellings.get(name, spellings.get(plain(name) or name, spellings.get(UNNAMED + name)))
        if column is None:
            raise _missing(source, f"column {name!r}", role)
        chosen[role] = column
    return chosen


def settle_position(source: Source, roles: dict[str, str], prefer_geometry: bool = True) -> None:
    """Keep one way to tell the position. A GIS format's own geometry beats columns beside it."""
    stored = source.first.crs or source.first.format == "GeoJSON"
    if not {"lat", "lon"} <= roles.keys() or ("geometry" in roles and prefer_geometry and stored):
        roles.pop("lat", None)
        roles.pop("lon", None)
    else:
        roles.pop("geometry", None)


def _settle_clocks(source: Source, roles: dict[str, str]) -> None:
    """A date column is used beside a clock column, or alone in place of one."""
    for time, date in (("time", "date"), ("end", "end_date")):
        if time not in roles and date in roles:
            roles[time] = roles.pop(date)
        elif date in roles and not is_clock(source, roles[time]):
            del roles[date]


def is_clock(source: Source, column: str) -> bool:
    cells = source.cells(column)[:1000]
    return matches(cells, CLOCK).sum() > (~is_blank(cells)).sum() / 2


def _kind(source: Source, roles: dict[str, str], towers_meant: bool) -> Kind:
    placed, timed = bool(roles.keys() & set(POSITION)), "time" in roles
    tower = roles.get("tower") or roles.get("tower_or_place")
    if timed and "tower_lat" in roles and roles.get("lat") == roles["tower_lat"]:
        return "events"
    if (
        timed
        and tower
        and (towers_meant or not placed or ("tower" in roles and _fixed(source, roles, tower)))
    ):
        return "events"
    if timed and roles.keys() & {"end", "duration"}:
        return "stays"
    if not timed or ("weight" in roles and stem(roles["weight"]) in ("timespent", "visits")):
        return "places" if roles.keys() & {"weight", "duration"} else "fixes"
    return "events" if tower and _fixed(source, roles, tower) else "fixes"


def _fixed(source: Source, roles: dict[str, str], tower: str) -> bool:
    """Whether positions belong to the towers, not to phones that also logged their cell."""
    key = [tower, *(roles[role] for role in TOWER_KEY[:3] if role in roles)]
    cells = pd.DataFrame({name: source.cells(name) for name in [*key, roles.get("lat") or roles["geometry"]]})
    towers = len(cells[key].drop_duplicates())
    numbers_rows = towers == len(cells) > 200 and "tower" not in roles
    return len(cells.drop_duplicates()) <= 1.2 * towers and not numbers_rows


def _repeating_id(source: Source, taken: set[str]) -> str:
    """A column such as `id` names people only if different rows share a value."""
    candidates = [name for name in named("maybe_person", source.columns) if name not in taken]
    if candidates:
        source = Source(source.tables[:1])  # row numbers start again in each file
        rows = pd.DataFrame({name: source.cells(name) for name in source.columns}).drop_duplicates()
        for name in candidates:
            if (ids := rows[name][rows[name] != ""]).nunique() < 0.999 * len(
                ids
            ) and source.first.format != "KML":
                return name
    return ""


def _by_values(source: Source) -> dict[str, str]:
    """With no header: the first time, the first two decimal columns, and the first other column."""
    found: dict[str, str] = {}
    for name in source.columns:
        cells = source.cells(name)[:200]
        size = np.abs(np.nan_to_num(numbers(cells)))
        timed = max(np.mean(parse_times(cells, order)[0] != NO_TIME) for order in (True, False)) > 0.8
        if matches(cells, r"^\d\d?:\d\d").mean() > 0.8 and "time" in found:
            found |= {"date": found["time"], "time": name}
        elif timed and (found or size.max() == 0):
            found.setdefault("end" if "time" in found else "time", name)
        elif matches(cells, r"^-?\d+[.,]\d+$").mean() > 0.6 and np.median(size) <= 180:
            found.setdefault("lon" if "lat" in found else "lat", name)
        elif not found or pc.count_distinct(cells).as_py() > 1:
            found.setdefault("tower_or_place" if "person" in found and "lat" not in found else "person", name)
    if "lon" in found:
        found.pop("tower_or_place", None)
        if np.nanmedian(np.abs(numbers(source.cells(found["lat"])))) > 90:
            found["lat"], found["lon"] = found["lon"], found["lat"]
    return found


def _require(source: Source, kind: Kind, roles: dict[str, str]) -> None:
    if not roles.keys() & set(POSITION) and not (kind == "events" and "tower" in roles):
        raise _missing(source, "latitude and longitude, and no tower id", "lat")
    if kind != "places" and "time" not in roles:
        raise _missing(source, "time column, and no weight column", "time")
    if kind == "stays" and not roles.keys() & {"end", "duration"}:
        raise _missing(source, "end or duration for its stays", "end")


def _missing(source: Source, what: str, role: str) -> NeedsSetting:
    listed = ", ".join(name[:40] for name in source.columns[:30])
    question = f"{source.name} has no {what}. Its columns are: {listed}."
    return NeedsSetting(question, "columns", f"{role}=NAME", source.columns)
