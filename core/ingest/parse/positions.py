"""A table's positions as latitude and longitude, whatever columns and coordinate system they came in."""

import re
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
import shapely

from ...data.geo import Floats
from ..infer.names import plain
from ..limits import NeedsSetting
from .values import Mask, degrees, flat, matches, numbers, text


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
    """Shapely geometries from WKB, hexadecimal WKB or WKT; None where a cell is none of them."""
    column = flat(column)
    if pa.types.is_binary(column.type) or pa.types.is_large_binary(column.type):
        return shapely.from_wkb(column.to_numpy(zero_copy_only=False), on_invalid="ignore")
    cells = pc.replace_substring_regex(text(column), r"^SRID=\d+;", "")
    parse = shapely.from_wkb if matches(cells[:20], "^0[01][0-9A-Fa-f]+$").any() else shapely.from_wkt
    return parse(cells.to_numpy(zero_copy_only=False), on_invalid="ignore")


def positions(rows: pa.Table, roles: dict[str, str], crs: str, swap: bool) -> tuple[Floats, Floats]:
    """Latitude and longitude, NaN where they are missing."""
    if "geometry" in roles:
        y, x = _from_one_column(flat(rows[roles["geometry"]]))
    else:
        y, x = (_coordinate(rows, roles[role]) for role in ("lat", "lon"))
    if swap:
        x, y = y, x
    if crs:
        nowhere = (x == 0) & (y == 0)
        x, y = (np.where(nowhere, 0, each) for each in to_degrees(x, y, crs))
    return y, x


def _coordinate(rows: pa.Table, name: str) -> Floats:
    values = degrees(flat(rows[name]))
    # Some of Google's exports wrote negative values as unsigned.
    return np.where(values > 1.8e9, values - 2**32, values) / 1e7 if plain(name).endswith("e7") else values


def _from_one_column(column: pa.Array) -> tuple[Floats, Floats]:
    if pa.types.is_struct(column.type):
        return numbers(column.field("y")), numbers(column.field("x"))
    if pa.types.is_string(column.type) or pa.types.is_large_string(column.type):
        pair = r"^(?:geo:|\()?(?P<lat>-?\d+\.\d+)°?[,; ]+(?P<lon>-?\d+\.\d+)°?\)?$"
        if matches(text(column[:100]), pair).any():
            lat, lon = pc.extract_regex(text(column), pair).flatten()
            return numbers(lat), numbers(lon)
    shapes = shapes_in(column)
    spots = np.where(
        shapely.is_empty(shapes) | (shapely.get_dimensions(shapes) == 1), None, shapely.centroid(shapes)
    )
    return shapely.get_y(spots), shapely.get_x(spots)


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


def check_degrees(lat: Floats, lon: Floats, name: str, plane_names: bool) -> None:
    """Refuse positions that are, as a whole, swapped or not degrees. Stray rows are dropped later."""
    given = ~(np.isnan(lat) | np.isnan(lon) | ((lat == 0) & (lon == 0)))
    lat, lon = lat[given], lon[given]
    outside = (np.abs(lat) > 90) | (lon < -180) | (lon > (180 if plane_names else 360))
    if outside.sum() <= len(lat) * (0.05 if plane_names else 0.4):
        return
    example = f"{lat[outside][0]:.10g}, {lon[outside][0]:.10g}"
    if np.mean((np.abs(lon) <= 90) & (np.abs(lat) <= 180)) > 0.95:
        raise NeedsSetting(
            f"Latitude and longitude look swapped in {name}, as in {example}.", "swap_lat_lon", ""
        )
    raise NeedsSetting(
        f"The positions in {name}, such as {example}, are not degrees."
        " Which coordinate system (CRS) are they in?",
        "crs",
        "EPSG:CODE",
    )
