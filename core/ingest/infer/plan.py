"""Everything that must be settled about a source before its rows can be converted, one batch at a time."""

from dataclasses import dataclass, field, replace

import numpy as np
import pandas as pd

from ...data.dataset import Kind
from ...data.import_report import Layout
from ..params import AUTO, ReadParams
from ..parse.clock import LENGTH, Clock
from ..parse.positions import ends_and_lines, faults, positions
from ..parse.times import NO_TIME
from ..parse.towers import Key
from ..readers.sources import Source
from ..readers.table import Tally
from .ids import People
from .kind import USED, are_ways, check_columns, kind_of_moments, proposed_kind
from .names import FAR_END, POSITION, named, plain
from .place import Frame, frame_of, is_placed, position_roles
from .roles import Roles, proposed_roles
from .sample import Sample
from .when import check_offset, clock_of, duration_unit, time_roles, which_unit

FIRST_ROWS = 5


@dataclass(frozen=True, kw_only=True)
class Plan:
    """The tower key and the people are settled last, once all sources have a plan."""

    source: Source
    kind: Kind
    roles: Roles
    """All that were found; `used` are those that the kind needs."""
    frame: Frame
    clock: Clock
    zone: str
    """In words; empty for the city's."""
    outlier_columns: list[str]
    """Movebank has three, and a mark in any of them counts."""
    key: Key | None = None
    stops: pd.DataFrame | None = None
    """For trips between ids: lat and lon, by key."""
    people: People = field(default_factory=People)
    owners: tuple[str, ...] = ()
    """What each file gives of its people's ids: the whole id, a first part or nothing."""
    blanks: tuple[str, ...] = ()
    """Words that stand for a missing id here, though they can be someone's initials or name."""

    @property
    def used(self) -> Roles:
        return {role: self.roles[role] for role in USED[self.kind] if role in self.roles}

    @property
    def placed(self) -> bool:
        return is_placed(self.roles)


def found_roles(source: Source, params: ReadParams, tally: Tally) -> Roles:
    roles = proposed_roles(source)
    if {"tower_lat", "tower_lon"} <= roles.keys() and (params.kind in (AUTO, "events") or "lat" not in roles):
        roles |= {axis: roles[f"tower_{axis}"] for axis in ("lat", "lon") if axis not in source.chosen}
    if "geometry" in roles and params.kind in (AUTO, "trips") and are_ways(source, roles):
        roles = {
            role: name
            for role, name in roles.items()
            if role not in {"lat", "lon", *FAR_END} - source.chosen.keys()
        }
    roles = position_roles(source, time_roles(source, roles, tally))
    spare = {"device": roles.get("device") == roles.get("person"), "duration": "end" in roles}
    return {role: name for role, name in roles.items() if not spare.get(role)}


def make_plan(source: Source, roles: Roles, params: ReadParams, has_towers: bool, tally: Tally) -> Plan:
    kind: Kind = proposed_kind(source, roles, has_towers) if params.kind == AUTO else params.kind  # type: ignore[assignment]
    if "tower" not in source.chosen and (either := roles.get("tower_or_place") or roles.get("place")):
        roles = {"tower": either} | roles
    if kind == "events" and has_towers and "tower" in roles:
        roles = {role: name for role, name in roles.items() if role not in POSITION}
    if kind == "places" and "duration" in roles:
        roles = {"weight": roles["duration"]} | roles
    check_columns(source, kind, roles, has_towers)
    used = {role: name for role, name in roles.items() if role in USED[kind]}
    clock, zone = clock_of(source, used, params, tally) if kind != "places" else (Clock(roles={}), "")
    unit = duration_unit(source, used["duration"], params) if "duration" in used else 1
    decimal_comma = "lat" in roles and source.share(roles["lat"], r",\d+$") > 0
    plan = Plan(
        source=source,
        kind=kind,
        roles=roles,
        frame=frame_of(source, roles, params, tally) if is_placed(roles) else Frame(),
        clock=replace(clock, duration_seconds=unit or 1, decimal_comma=decimal_comma),
        zone=zone,
        outlier_columns=_outlier_columns(source, roles),
    )
    if "zone" in clock.roles and plan.placed:
        check_offset(source, used["zone"], sample_of(plan).lon)
    if "end" in used:
        plan = _in_order(plan, tally)
    if kind == "stays" and params.kind == AUTO and source.is_tabular:
        sample = sample_of(plan)
        if moments := kind_of_moments(sample, sample.groups(source, *likely_person(plan)), bool(unit)):
            tally.note(
                f"The rows of {source.name} mostly last under 5 minutes, so they are {moments}, not stays."
            )
            return replace(plan, kind=moments)
    if not unit:
        raise which_unit(source, used["duration"])
    return plan


def likely_person(plan: Plan) -> list[str]:
    """For the tests that come before people are settled."""
    first = plan.source.columns[0] * (
        not plan.source.has_header and plan.source.columns[0] not in plan.roles.values()
    )
    name = plan.roles.get("person") or plan.roles.get("maybe_person") or first
    return plan.source.parts(name) if name else []


def _in_order(plan: Plan, tally: Tally) -> Plan:
    """An arrival begins a stay and ends a trip, so the rows say which of two times comes first."""
    clock, rows = plan.clock, plan.source.sample
    start, _ = clock.starts(rows, nobody := np.zeros(len(rows)))
    end, form = clock.ends(rows, start, nobody)
    backwards = (end < start)[(end != NO_TIME) & (start != NO_TIME) & (form != LENGTH)]
    if len(backwards) < 3 or backwards.mean() < 0.9 or plan.source.chosen.keys() >= {"time", "end"}:
        return plan
    other = {"time": "end", "end": "time", "date": "end_date", "end_date": "date"}
    roles, timed = (
        {other.get(role, role): name for role, name in each.items()} for each in (plan.roles, clock.roles)
    )
    tally.note(f"In {plan.source.name}, {roles['time']} comes before {roles['end']}, so it is the start.")
    return replace(plan, roles=roles, clock=replace(clock, roles=timed))


def _outlier_columns(source: Source, roles: Roles) -> list[str]:
    """Movebank's `visible` sums them up, and there a person can overrule an algorithm."""
    if "outlier" not in roles or "outlier" in source.chosen:
        return [roles["outlier"]] if "outlier" in roles else []
    return [] if plain(roles.get("visible", "")) == "visible" else named("outlier", source.columns)


def sample_of(plan: Plan, spots: pd.DataFrame | None = None) -> Sample:
    """`spots` has lat and lon by key, for a table of ids. Without them, its rows lie nowhere."""
    rows, roles, frame = plan.source.sample, plan.used, plan.frame
    start = end = nobody = np.zeros(len(rows), np.int64)
    if plan.kind != "places":
        start = end = plan.clock.starts(rows, nobody)[0]
    if plan.kind in ("stays", "trips"):
        end, form = plan.clock.ends(rows, start, nobody)
        end = np.where(end == NO_TIME, start, end + start * (form == LENGTH))
    if plan.key and spots is not None:
        ends = plan.key.ends(rows, spots)
    elif plan.kind == "trips" and plan.placed:
        ends = ends_and_lines(rows, roles, frame.crs, frame.swap)
    else:
        lat_lon = positions(rows, roles, frame.crs, frame.swap) if plan.placed else (np.ones(len(rows)),) * 2
        ends = dict(zip(("lat", "lon"), lat_lon, strict=True))
    where = {
        prefix + axis: ends.get(prefix + axis, ends[axis])
        for prefix in ("", "end_")
        for axis in ("lat", "lon")
    }
    faulty = [
        *faults(where["lat"], where["lon"]).values(),
        *faults(where["end_lat"], where["end_lon"]).values(),
    ]
    usable = np.flatnonzero((start != NO_TIME) & ~np.logical_or.reduce(faulty))
    return Sample(
        rows=usable,
        start=start[usable],
        end=end[usable],
        **{name: each[usable] for name, each in where.items()},
    )


def layout_of(source: Source, roles: Roles, format: str = "", crs: str = "", zone: str = "") -> Layout:
    shown = {
        name: [
            " ".join(row)[:80]
            for row in zip(
                *(source.cells(part, FIRST_ROWS).to_pylist() for part in source.parts(name)), strict=True
            )
        ]
        for name in roles.values()
    }
    return Layout(
        name=source.name,
        files=len(source.tables),
        format=format or source.first.format,
        columns=source.columns,
        roles=roles,
        first_rows={name: cells for name, cells in shown.items() if any(cells)},
        scope=source.scope,
        layers=list(source.first.layers),
        crs=crs,
        zone=zone,
    )
