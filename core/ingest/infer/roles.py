"""The roles that names, values and the marks of known layouts propose for a table's columns."""

import re
from dataclasses import replace

import numpy as np

from ..limits import NeedsSetting
from ..parse.positions import ONE_COLUMN
from ..parse.times import CLOCK, NO_TIME, parse_times
from ..parse.values import numbers
from ..readers.header import UNNAMED
from ..readers.sources import Source
from .names import FAR_END, NAMES, SEVERAL, at_ends, hinted, is_id_like, named, plain, words

Roles = dict[str, str]

FILL_LATER = ("person", "time", "lat", "lon", "geometry", "accuracy", "visible", "outlier")
"""The sample is only the first rows, so an empty column of these may fill up."""
DECIMAL = r"^[-+]?\d+[.,]\d+°? ?[NSEW]?$"
OPENCELLID = {"mcc": 1, "net": 2, "area": 3, "tower": 4, "lon": 6, "lat": 7}
"""Its downloads by country have no header."""


def with_choices(sources: list[Source], columns: Roles, scope: str = "") -> list[Source]:
    """Each source with the user's roles. One with no scope holds wherever its column is."""
    scoped = [
        replace(each, scope=scope or f"{number}:" * (len(sources) > 1))
        for number, each in enumerate(sources, 1)
    ]
    for key, name in sorted(columns.items(), key=lambda item: ":" in item[0]):
        role = key.rpartition(":")[2]
        meant = [each for each in scoped if key == each.scope + role or (key == role and not scope)]
        found = [(each, column) for each in meant if (column := _spelled(each, role, name)) is not None]
        if meant and not found:
            raise missing(meant[0], f"column {name!r}", role)
        for each, column in found:
            scoped[scoped.index(each)] = replace(each, chosen=each.chosen | {role: column})
    return scoped


def _spelled(source: Source, role: str, name: str) -> str | None:
    spellings = {plain(each): each for each in source.columns if plain(each)}
    spellings |= {each: each for each in [*source.columns, ""]}
    parts = [
        spellings.get(part, spellings.get(plain(part) or part, spellings.get(UNNAMED + part)))
        for part in (source.parts(name) if role in SEVERAL else [name])
    ]
    return None if None in parts else "+".join(map(str, parts))


def missing(source: Source, what: str, role: str) -> NeedsSetting:
    listed = ", ".join(name[:40] for name in source.columns[:30])
    question = f"{source.name} has no {what}. Its columns are: {listed}."
    return NeedsSetting(question, "columns", f"{source.scope}{role}=NAME", source.columns)


def is_filled(source: Source, column: str) -> bool:
    return bool(len(source.first_values(column)))


def by_name(source: Source) -> Roles:
    """For every name in `names.py`, the best column that has values. A mere word must be in one name only."""
    found = {}
    for role in NAMES:
        columns, hints = named(role, source.columns), hinted(role, source.columns)
        columns = columns or hints * (len(hints) == 1)
        if usable := [each for each in columns if is_filled(source, each)] or columns * (role in FILL_LATER):
            found[role] = usable[0]
    return found | {"geometry": source.first.geometry} if source.first.geometry else found


def proposed_roles(source: Source) -> Roles:
    """The user's choices, and for the other columns what suggests itself."""
    found = by_name(source) if source.has_header else _by_values(source)
    if source.has_header:
        found = _with_trip_ends(source, found)
    taken = {part for name in source.chosen.values() for part in source.parts(name)}
    found = {role: name for role, name in found.items() if name not in taken}
    if "start" in found and ("time" not in found or found.keys() & {"end", "duration"}):
        found["time"] = found["start"]
    roles = {role: name for role, name in (found | source.chosen).items() if name}
    if not roles.keys() & {"lat", "tower_lat", "geometry"} and "geometry" not in source.chosen:
        roles |= dict(zip(["geometry"], _holding(source, ONE_COLUMN), strict=False))
    return roles


def _holding(source: Source, pattern: str) -> list[str]:
    return [name for name in source.columns if source.share(name, pattern) > 0.6]


def _with_trip_ends(source: Source, found: Roles) -> Roles:
    """An origin and a destination on one row: as positions, each in one column, or as ids."""
    (lats, end_lats), (lons, end_lons) = at_ends("lat", source.columns), at_ends("lon", source.columns)
    near = [*lats, found.get("lat")][0], [*lons, found.get("lon")][0]
    points = [
        [each for each in side if each in _holding(source, ONE_COLUMN)]
        for side in at_ends("geometry", source.columns)
    ]
    stops = stop_columns(source)
    # With no word for the origin, `dx` and `stop_lat` more often mean something else.
    end_lats = [name for name in end_lats if lats or re.search("end|dest|drop|arr|2", plain(name))]
    if end_lats and end_lons and near[0] not in (None, end_lats[0]) and near[1]:
        ends = {"lat": str(near[0]), "lon": near[1], "end_lat": end_lats[0], "end_lon": end_lons[0]}
    elif all(points):
        ends = {"geometry": points[0][0], "end_geometry": points[1][0]}
    elif stops and not found.keys() & {"lat", "geometry", "tower"}:
        ends = {"origin": stops[0][0], "destination": stops[0][1]}
    elif source.chosen.keys() & {*FAR_END, "destination"}:
        ends = {}
    else:
        return found
    for what, roles in (("time", ("start", "end")), ("date", ("date", "end_date"))):
        for role, columns in zip(roles, at_ends(what, source.columns), strict=True):
            ends |= dict(zip([role], (each for each in columns if _is_when(source, each)), strict=False))
    ends |= {"time": ends["start"]} if "start" in ends else {}
    return {role: name for role, name in found.items() if name not in ends.values()} | ends


def stop_columns(source: Source) -> list[tuple[str, str]]:
    """Pairs that may name an origin and a destination, as by id and by name."""
    sides = (
        [each for each in side if not _is_when(source, each)] for side in at_ends("stop", source.columns)
    )
    return list(zip(*sides, strict=False))


def _is_when(source: Source, column: str) -> bool:
    """`start` and `end` may be times or stops; a long id is no time if its name says that it is an id."""
    if re.search("time|date|hora|fecha", plain(column)):
        return True
    return not is_id_like(column) and (source.share(column, r"^\d\d?:\d\d") > 0.5 or is_time(source, column))


def is_clock(source: Source, column: str) -> bool:
    return source.share(column, CLOCK) > 0.5


def is_time(source: Source, column: str) -> bool:
    cells = source.first_values(column)
    return any(2 * (parse_times(cells, order)[0] != NO_TIME).sum() > len(cells) for order in (True, False))


def unnamed_times(source: Source, roles: Roles) -> list[str]:
    """Columns that hold a date and a time of day, or are numbers with a word for time in their names."""

    def may_be(name: str) -> bool:
        worded = re.search("time|epoch|^ts$", "".join(words(name)[-2:]))
        return source.share(name, r"\d.*[ T]\d\d?:\d\d" + r"|^\d{9,}" * bool(worded)) > 0.6

    return [
        name
        for name in source.columns
        if name not in roles.values() and may_be(name) and is_time(source, name)
    ]


def _by_values(source: Source) -> Roles:
    """With no header: the times, the first two decimal columns, and two more if they lie near.

    Ids are found later, by tests."""
    if len(source.columns) >= 8 and source.share(source.columns[0], "^(GSM|UMTS|LTE|CDMA|NR)$") > 0.9:
        return {role: source.columns[number] for role, number in OPENCELLID.items()}
    found, degrees = Roles(), {}
    for name in source.columns:
        size = np.abs(np.nan_to_num(numbers(source.first_values(name))))
        if source.share(name, r"^\d\d?:\d\d") > 0.8:
            found |= {"date": found["time"], "time": name} if "time" in found else {"time": name}
        elif is_time(source, name) and (
            name != source.columns[0] or not size.any() or _counts_up(source, name)
        ):
            found.setdefault("end" if "time" in found else "time", name)
        elif source.share(name, DECIMAL) > 0.6 and np.median(size) <= 180:
            degrees[name] = np.nanmedian(numbers(source.first_values(name)))
    first, second = (list(degrees.values())[at : at + 2] for at in (0, 2))
    both_ends = len(second) == 2 and np.allclose(first, second, rtol=0, atol=0.2)
    axes = ("lat", "lon", "end_lat", "end_lon")[: 4 if both_ends else 2 * (len(first) == 2)]
    return found | dict(zip(axes, degrees, strict=False))


def _counts_up(source: Source, column: str) -> bool:
    """A long number that comes first is a phone's, unless it is the only time and keeps changing."""
    steps = np.diff(numbers(source.cells(column)))
    others = any(is_time(source, name) for name in source.columns[1:])
    return not others and bool(np.mean(steps != 0) > 0.5)


def spare_ids(source: Source, roles: Roles) -> list[str]:
    """The columns that could name something: no measure, time or position, and not used as one."""
    loose = ("maybe_person", "name", "place", "tower_or_place", "device")
    taken = {part for role, name in roles.items() if role not in loose for part in source.parts(name)}
    measure = rf"^[-+]?\d*[.,]\d*[1-9]\d*$|\d:\d\d|^\d+[-/.]\d+[-/.]\d+$|{ONE_COLUMN}"
    spare = [name for name in source.columns[:60] if name not in taken and is_filled(source, name)]
    return [name for name in spare if source.share(name, measure) < 0.3]
