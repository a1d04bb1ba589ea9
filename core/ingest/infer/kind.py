"""What one row is. Its columns propose a kind, and the rows must fit it."""

import numpy as np
import shapely

from ...data.clock import HOUR
from ...data.columns import MICROSECONDS
from ...data.dataset import Kind
from ..params import SECONDS_IN
from ..parse.positions import shapes_in
from ..readers.sources import Source
from .names import FAR_END, POSITION, TOWER_KEY, stem
from .place import is_placed
from .roles import Roles, missing
from .sample import Sample

MARKS = ("visible", "outlier")
WHEN, UNTIL = ("person", "date", "time", "zone"), ("end_date", "end", "duration")
USED: dict[Kind, tuple[str, ...]] = {
    "fixes": (*WHEN, *POSITION, "accuracy", "device", *MARKS),
    "check-ins": (*WHEN, *POSITION, "accuracy", *MARKS),
    "stays": (*WHEN, *UNTIL, *POSITION, *MARKS),
    "places": ("person", *POSITION, "weight"),
    "events": (*WHEN, *TOWER_KEY, *POSITION, *MARKS),
    "trips": (*WHEN, *UNTIL, *POSITION, *FAR_END, "origin", "destination", *MARKS),
}
SHORTEST_STAY = HOUR // 12


def proposed_kind(source: Source, roles: Roles, has_towers: bool) -> Kind:
    placed, timed = is_placed(roles), "time" in roles
    tower = roles.get("tower") or roles.get("tower_or_place")
    if roles.keys() & {*FAR_END, "destination"} or (timed and are_ways(source, roles)):
        return "trips"
    if timed and not placed and (has_towers or not source.has_header):
        return "events"
    if timed and "tower_lat" in roles and roles.get("lat") == roles["tower_lat"]:
        return "events"
    meant = has_towers or "tower" in source.chosen
    if timed and tower and (meant or not placed or ("tower" in roles and _fixed(source, roles, tower))):
        return "events"
    if timed and roles.keys() & {"end", "duration"}:
        return "stays"
    if not timed or ("weight" in roles and stem(roles["weight"]) in ("timespent", "visits")):
        return "places" if roles.keys() & {"weight", "duration"} else "fixes"
    return "events" if tower and _fixed(source, roles, tower) else "fixes"


def are_ways(source: Source, roles: Roles) -> bool:
    """Whether the geometry is mostly lines, or pairs of points."""
    shapes = shapes_in(source.sample[roles["geometry"]][:200]) if "geometry" in roles else np.array([None])
    ways = (shapely.get_dimensions(shapes) < 2) & (shapely.get_num_coordinates(shapes) > 1)
    return bool(2 * ways.sum() > shapely.is_geometry(shapes).sum())


def _fixed(source: Source, roles: Roles, tower: str) -> bool:
    """Whether positions belong to the towers, not to phones that also logged their cell."""
    key = [*source.parts(tower), *(roles[role] for role in TOWER_KEY[:3] if role in roles)]
    towers, spots = (source.distinct(*key, *more) for more in ([], [roles.get("lat") or roles["geometry"]]))
    numbers_rows = towers == len(source.sample) > 200 and "tower" not in roles
    return spots <= 1.2 * towers and not numbers_rows


def check_columns(source: Source, kind: Kind, roles: Roles, has_towers: bool) -> None:
    by_ids = {"events": "tower" in roles or has_towers or not source.has_header, "trips": "origin" in roles}
    if not is_placed(roles) and not by_ids.get(kind):
        raise missing(source, "latitude and longitude, and no tower id", "lat")
    if kind != "places" and "time" not in roles:
        raise missing(source, "time column" + ", and no weight column" * (kind == "fixes"), "time")
    if kind == "stays" and not roles.keys() & {"end", "duration"}:
        raise missing(source, "end or duration for its stays", "end")
    far = "geometry" in roles or "end_geometry" in roles or {"end_lat", "end_lon"} <= roles.keys()
    if kind == "trips" and not (far if is_placed(roles) else "destination" in roles):
        raise missing(source, "destination for its trips", "end_lat" if is_placed(roles) else "destination")


def kind_of_moments(sample: Sample, people: np.ndarray, unit_known: bool) -> Kind | None:
    """For rows that last moments, as calls do, and so are no stays: events if positions recur, else fixes."""
    a, b = sample.steps(people)
    if len(a) < 10:
        return None
    lengths, waits = sample.end - sample.start, sample.start[b] - sample.start[a]
    units = (
        [1]
        if unit_known
        else [
            unit for unit in SECONDS_IN.values() if np.mean((lengths[a] - MICROSECONDS) * unit > waits) < 0.1
        ]
    )
    if not units or np.quantile(lengths, 0.5) * max(units) >= SHORTEST_STAY:
        return None
    return "events" if len(np.unique(sample.lat + 1j * sample.lon)) < len(sample) / 2 else "fixes"
