"""How a table's positions are read: which columns, in which order, hemisphere and coordinate system."""

import re
from dataclasses import dataclass

import numpy as np

from ...data.geo import Floats
from ...data.place_names import city_names, thousands_near
from ...errors import MobilensError
from ..limits import NeedsSetting
from ..params import ReadParams
from ..parse.positions import coordinate_system, ends_and_lines, faults, positions
from ..readers.sources import Source
from ..readers.table import Tally
from .choice import Proposal, Question, choose
from .names import POSITION, plain, words
from .roles import Roles

DEGREES = "EPSG:4326"
TESTED_SPOTS = 15
CITY_THOUSANDS, METROPOLIS_THOUSANDS, CLEARLY = 100, 1000, 20


@dataclass(frozen=True)
class Frame:
    crs: str = ""
    swap: bool = False

    @property
    def words(self) -> str:
        return coordinate_system(self.crs).name if self.crs else "WGS 84 degrees"


def is_placed(roles: Roles) -> bool:
    return bool(roles.keys() & {"lat", "geometry"})


def position_roles(source: Source, roles: Roles) -> Roles:
    """With one way to tell the position. A GIS format's own geometry beats columns beside it."""
    stored = source.first.crs or source.first.format == "GeoJSON"
    by_geometry = "geometry" in source.chosen or (stored and not source.chosen.keys() & {"lat", "lon"})
    if not {"lat", "lon"} <= roles.keys() or ("geometry" in roles and by_geometry and "end_lat" not in roles):
        return {role: name for role, name in roles.items() if role == "geometry" or role not in POSITION}
    sides = {role: name for role, name in _hemispheres(source, roles).items() if role not in source.chosen}
    return {role: name for role, name in roles.items() if role != "geometry" or "end_lat" in roles} | sides


def _hemispheres(source: Source, roles: Roles) -> Roles:
    """Columns of N and S, or E and W. Those letters mean other things too, so a name or a twin must agree."""
    found = {}
    for side, axis, letters in (("north", "lat", "n|s|north|south"), ("east", "lon", "e|w|east|west")):
        at = source.columns.index(roles[axis])
        for name in sorted(source.columns[:200], key=lambda each: abs(source.columns.index(each) - at - 0.6)):
            said = re.search(rf"^(ns|ew|sn|we)$|hemi|{axis}", plain(name))
            if (said or abs(source.columns.index(name) - at) == 1) and source.share(
                name, f"(?i)^({letters})$"
            ) > 0.9:
                found[side] = name, bool(said)
                break
    return {side: name for side, (name, said) in found.items() if said or len(found) == 2}


def frame_of(source: Source, roles: Roles, params: ReadParams, tally: Tally) -> Frame:
    """A coordinate system or columns that the user or the format states are tested only for their range."""
    crs = params.crs or _stored_crs(source, roles)
    lat, lon = positions(source.sample, roles, crs, params.swap_lat_lon)
    if "geometry" in roles and np.isnan(lat).all():
        ends = ends_and_lines(source.sample, {"geometry": roles["geometry"]}, crs, params.swap_lat_lon)
        lat, lon = ends["lat"], ends["lon"]
    given = ~(np.isnan(lat) | np.isnan(lon) | ((lat == 0) & (lon == 0)))
    lat, lon = lat[given], lon[given]
    if not len(lat):
        return Frame(crs, params.swap_lat_lon)
    plane = not crs and bool(
        {"y", "northing", "ycoord"} & {*words(roles.get("lat", "")), plain(roles.get("lat", ""))}
    )
    outside, swapped_outside = _outside(lat, lon, plane), _outside(lon, lat, plane)
    if (outside and (swapped_outside or crs not in ("", DEGREES))) or (
        not crs and _on_a_grid(lat, lon, plane)
    ):
        question = (
            f"The positions in {source.name}, such as {lat[0]:.10g}, {lon[0]:.10g}, are not degrees"
            f"{' in that system' * bool(crs)}. Which coordinate system (CRS) are they in?"
        )
        answers = {} if outside else {"degrees after all": {"crs": DEGREES}}
        raise NeedsSetting(question, "crs", "EPSG:CODE", answers=answers)
    if params.swap_lat_lon and outside:
        raise MobilensError(f"Swapped, the latitudes of {source.name} are out of range. Do not swap them.")
    stated = crs or params.swap_lat_lon or source.chosen.keys() >= {"lat", "lon"} or not source.is_tabular
    if not outside and (stated or swapped_outside):
        return Frame(crs, params.swap_lat_lon)
    return Frame(crs, _is_swapped(source, roles, lat, lon, outside, tally))


def _stored_crs(source: Source, roles: Roles) -> str:
    """A file's system is that of its geometry, and of columns beside it only if they are no degrees."""
    if "geometry" not in roles or "lat" in roles:
        return (
            source.first.crs
            if source.first.crs and _outside(*positions(source.sample, roles, "", False), False)
            else ""
        )
    first = "".join(source.cells(roles["geometry"], 1).to_pylist())
    return source.first.crs or "".join(f"EPSG:{code}" for code in re.findall(r"^SRID=(\d+);", first))


def _outside(lat: Floats, lon: Floats, plane: bool) -> bool:
    """As a whole: stray rows are dropped later."""
    beyond = faults(lat, lon)["position out of range"] | (plane & (lon > 180))
    return bool(beyond.sum() > len(lat) * (0.05 if plane else 0.4))


def _on_a_grid(lat: Floats, lon: Floats, plane: bool) -> bool:
    """Cell numbers or local units that happen to lie within the range of degrees."""
    if not (lat % 1).any() and not (lon % 1).any():
        return plane or len(set(zip(lat, lon, strict=True))) >= 10
    return plane and min(lat.std(), lon.std()) > 1 and not _thousands(lat, lon) and not _thousands(lon, lat)


def _thousands(lat: Floats, lon: Floats) -> float:
    spots = np.linspace(0, len(lat) - 1, TESTED_SPOTS).astype(int)
    return float(np.median(thousands_near(lat[spots], lon[spots])))


def _whereabouts(lat: Floats, lon: Floats, thousands: float) -> str:
    middle = np.median(lat), np.median(lon)
    return f"{middle[0]:.1f}°, {middle[1]:.1f}°" + (f" near {city_names(*middle)[0]}" if thousands else "")


def _is_swapped(source: Source, roles: Roles, lat: Floats, lon: Floats, outside: bool, tally: Tally) -> bool:
    """People live near towns. Ships and birds do not, so towns alone never overrule a name or a standard."""
    people, other = 0 if outside else _thousands(lat, lon), _thousands(lon, lat)
    unnamed = not source.has_header and "lat" in roles
    doubted = other >= CITY_THOUSANDS and (
        other >= CLEARLY * people or (unnamed and people < CLEARLY * other)
    )
    if not (outside or doubted):
        return False
    fault = "hardly anybody lives there" * (unnamed and not people and other >= METROPOLIS_THOUSANDS)
    fault = "the latitudes are out of range" if outside else fault
    here, there = _whereabouts(lat, lon, people), _whereabouts(lon, lat, other)
    proposals = [
        Proposal(False, here, {"crs": DEGREES}, 0, fault),
        Proposal(True, there, {"swap_lat_lon": True}),
    ]
    subject = f"The positions in {source.name} are read as lying at"
    return choose(
        proposals,
        Question(subject, f"Are latitude and longitude swapped in {source.name}?", "swap_lat_lon"),
        tally,
    )
