"""A table's positions as latitude and longitude, whatever columns and coordinate system they came in."""

import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import shapely

from ...data.geo import Floats
from ..infer.names import FAR_END, plain
from ..limits import NeedsSetting
from .values import Mask, degrees, flat, matches, numbers, text

_PAIR = r"^(?:geo:|\()?(?P<lat>-?\d+\.\d+)°?[,; ]+(?P<lon>-?\d+\.\d+)°?\)?$"
_WKT = r"^(SRID=\d+;)?(?i:(multi)?(point|linestring|polygon))[ ZM]*\("
_LIST = r"^\[\[-?\d"
ONE_COLUMN = rf"{_PAIR}|{_WKT}|{_LIST}|^0[01]0[0-6]0000[0-9A-Fa-f]{{34,}}$"
"""A position or a shape as text."""


def coordinate_system(crs: str) -> Any:
    """The CRS that a code, WKT or PROJJSON names, unless it points at a file or a URL."""
    import pyproj

    try:
        if re.search(r"(?i)grids|init\s*=|file\s*=|parameterfile|\.(gsb|gtx|tif)\b", crs):
            raise pyproj.exceptions.CRSError(crs)
        return pyproj.CRS.from_user_input(crs)
    except pyproj.exceptions.CRSError as error:
        raise NeedsSetting(f"{crs[:60]!r} is not a coordinate system.", "crs", "EPSG:CODE") from error


def to_degrees(x: Floats, y: Floats, crs: str) -> tuple[Floats, Floats]:
    """Longitude and latitude."""
    import pyproj

    system = coordinate_system(crs)
    pyproj.network.set_network_enabled(False)  # type: ignore[attr-defined]
    try:
        return pyproj.Transformer.from_crs(system, 4326, always_xy=True).transform(x, y)
    except pyproj.exceptions.ProjError as error:
        raise NeedsSetting(f"{system.name} cannot be placed on the Earth.", "crs", "EPSG:CODE") from error


def shapes_in(column: pa.Array) -> Any:
    """Shapes from WKB, hexadecimal WKB, WKT or `[[lon, lat], …]`; None where a cell is none of them."""
    column = flat(column)
    if pa.types.is_binary(column.type) or pa.types.is_large_binary(column.type):
        return shapely.from_wkb(column.to_numpy(zero_copy_only=False), on_invalid="ignore")
    cells = pc.replace_substring_regex(text(column), r"^SRID=\d+;", "")
    if matches(cells[:100], _LIST).any():
        for pattern, spelled in (
            (r"\] ?, ?\[", ";"),
            (", ?", " "),
            (";", ","),
            (r"^\[\[(.*)\]\]$", r"LINESTRING(\1)"),
        ):
            cells = pc.replace_substring_regex(cells, pattern, spelled)
    parse = shapely.from_wkb if matches(cells[:20], "^0[01][0-9A-Fa-f]+$").any() else shapely.from_wkt
    return parse(cells.to_numpy(zero_copy_only=False), on_invalid="ignore")


def positions(rows: pa.Table, roles: dict[str, str], crs: str, swap: bool) -> tuple[Floats, Floats]:
    """Latitude and longitude, NaN where they are missing."""
    if "lat" in roles:
        y, x = (
            _coordinate(rows, roles[axis], roles.get(side))
            for axis, side in (("lat", "north"), ("lon", "east"))
        )
    else:
        y, x = _from_one_column(flat(rows[roles["geometry"]]))
    return in_degrees(y, x, crs, swap)


def in_degrees(y: Floats, x: Floats, crs: str, swap: bool) -> tuple[Floats, Floats]:
    """Latitude and longitude. 0, 0 stays as it is, to be dropped."""
    if swap:
        x, y = y, x
    if crs:
        nowhere = (x == 0) & (y == 0)
        x, y = (np.where(nowhere, 0, each) for each in to_degrees(x, y, crs))
    return y, x


def _coordinate(rows: pa.Table, name: str, hemisphere: str | None) -> Floats:
    values = degrees(flat(rows[name]))
    if scaled := re.search("e([567])$", plain(name)):
        # Some of Google's exports wrote negative values as unsigned.
        values = np.where(values > 1.8e9, values - 2**32, values) / 10 ** int(scaled[1])
    if hemisphere:
        return np.where(matches(text(rows[hemisphere]), "^[SsWw]"), -np.abs(values), values)
    return -np.abs(values) if re.search(r"(?i)[(\[](°|deg\w*)? ?(s|w|south|west)[)\]]", name) else values


def ends_and_lines(rows: pa.Table, roles: dict[str, str], crs: str, swap: bool) -> dict[str, Any]:
    """lat, lon, end_lat and end_lon; and `line`, as WKB, where the table has lines."""
    ends: dict[str, Any] = {}
    if "geometry" in roles and "end_geometry" not in roles:
        xy, row = shapely.get_coordinates(shapes := shapes_in(rows[roles["geometry"]]), return_index=True)
        lat, lon = in_degrees(xy[:, 1], xy[:, 0], crs, swap)
        counts = np.bincount(row, minlength=len(rows))
        for prefix, vertex in (("", counts.cumsum() - counts), ("end_", counts.cumsum() - 1)):
            for axis, values in (("lat", lat), ("lon", lon)):
                ends[prefix + axis] = np.append(values, np.nan)[np.where(counts > 1, vertex, -1)]
        unusable = np.bincount(row, np.logical_or.reduce(list(faults(lat, lon).values())), len(rows))
        drawn = ((counts > 2) & (shapely.get_dimensions(shapes) == 1) & (unusable == 0))[row]
        lines = np.full(len(rows), None)
        if drawn.any():
            shapely.linestrings(wrapped(lon[drawn]), lat[drawn], indices=row[drawn], out=lines)
        ends["line"] = pa.array(shapely.to_wkb(lines), pa.large_binary())
    if far := {role.removeprefix("end_"): roles[role] for role in FAR_END if role in roles}:
        ends["lat"], ends["lon"] = positions(rows, roles, crs, swap)
        ends["end_lat"], ends["end_lon"] = positions(rows, far, crs, swap)
    return ends


def _from_one_column(column: pa.Array) -> tuple[Floats, Floats]:
    if pa.types.is_struct(column.type):
        return numbers(column.field("y")), numbers(column.field("x"))
    if column.type in (pa.string(), pa.large_string()) and matches(text(column[:100]), _PAIR).any():
        lat, lon = pc.extract_regex(text(column), _PAIR).flatten()
        return numbers(lat), numbers(lon)
    shapes = shapes_in(column)
    if (shapely.get_type_id(shapes) > 0).any():  # other than points
        shapes = np.where(shapely.get_dimensions(shapes) == 1, None, shapely.centroid(shapes))
    lon, lat, _, _ = shapely.bounds(shapes).T
    return lat, lon


def faults(lat: Floats, lon: Floats) -> dict[str, Mask]:
    """The positions that cannot be used, by reason."""
    return {
        "no position": np.isnan(lat) | np.isnan(lon),
        "position 0, 0": (lat == 0) & (lon == 0),
        "position out of range": (np.abs(lat) > 90) | (lon < -180) | (lon > 360),
    }


def wrapped(lon: Floats) -> Floats:
    """Some sources count longitude from 0 to 360."""
    return np.where(lon > 180, lon - 360, lon)
