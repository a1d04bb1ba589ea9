"""Layers for maps. Every style is one value for the layer or one for each row."""

from typing import Any, TypedDict, Unpack

import geopandas as gpd
import numpy as np
import shapely
from numpy.typing import ArrayLike

from ..data.area import Area
from ..data.geo import KM_PER_DEGREE, from_plane, mean_position, unwrap
from .colours import GREY
from .figure import NONE, Bounds, Layer, Mark, Motion, Scale

LAST_LATITUDE = 85.0
"""Of a Mercator map."""
MOST_MARKS = 12_000
"""Past this a map is slow to redraw: aggregate, or keep the heaviest."""

DEFAULTS = {"value": 0.0, "opacity": 1.0, "size": 0.0, "text": "", "key": "", "group": NONE, "frame": NONE}


class Style(TypedDict, total=False):
    colour: str | Scale
    """One colour, or the scale of `value`."""
    value: Any
    opacity: Any
    size: Any
    text: Any
    key: Any
    group: Any
    frame: Any
    metres: float
    motion: Motion


def _layer(name: str, mark: Mark, geometry: Any, people: ArrayLike, style: dict[str, Any]) -> Layer:
    shapes, colour = np.asarray(geometry, dtype=object), style.get("colour", GREY)
    values = {"people": people, **DEFAULTS, **style}
    columns: dict[str, Any] = {
        column: np.broadcast_to(np.asarray(values[column], type(default)), len(shapes)).copy()
        for column, default in {"people": 0, **DEFAULTS}.items()
    }
    rows = gpd.GeoDataFrame({**columns, "geometry": gpd.array.GeometryArray(shapes)})
    scale = colour if isinstance(colour, Scale) else Scale((colour,))
    return Layer(name, mark, rows, scale, style.get("metres", 0), style.get("motion", ""))


def _positions(lat: ArrayLike, lon: ArrayLike) -> Any:
    return shapely.points(np.atleast_1d(np.asarray(lon, float)), np.atleast_1d(np.asarray(lat, float)))


def points(name: str, lat: ArrayLike, lon: ArrayLike, *, people: ArrayLike, **style: Unpack[Style]) -> Layer:
    """Filled dots; `size` is the radius."""
    return _layer(name, "points", _positions(lat, lon), people, {"size": 3, **style})


def rings(name: str, lat: ArrayLike, lon: ArrayLike, *, people: ArrayLike, **style: Unpack[Style]) -> Layer:
    """Hollow dots; `size` is the radius."""
    return _layer(name, "rings", _positions(lat, lon), people, {"size": 5, **style})


def labels(name: str, lat: ArrayLike, lon: ArrayLike, *, people: ArrayLike, **style: Unpack[Style]) -> Layer:
    """`text`, centred on each position; `size` is its height."""
    return _layer(name, "labels", _positions(lat, lon), people, {"size": 14, **style})


def names(name: str, lat: ArrayLike, lon: ArrayLike, *, people: ArrayLike, **style: Unpack[Style]) -> Layer:
    """`text` with a halo, beside a badge. Where two would overlap, the later waits for a closer zoom."""
    return _layer(name, "names", _positions(lat, lon), people, {"size": 13, **style})


def badges(
    name: str, lat: ArrayLike, lon: ArrayLike, *, people: ArrayLike, **style: Unpack[Style]
) -> list[Layer]:
    """Dots that bear the number of their `group`, counted from 1."""
    white: Style = {**style, "colour": "#ffffff", "value": 0, "text": ""}
    rims: Style = {**white, "size": 11.5}
    dots: Style = {**style, "size": 9.5}
    numbers: Style = {**white, "size": 13, "text": np.add(style["group"], 1)}
    return [
        points(f"{name}-rims", lat, lon, people=people, **rims),
        points(name, lat, lon, people=people, **dots),
        labels(f"{name}-numbers", lat, lon, people=people, **numbers),
    ]


def field(name: str, lat: ArrayLike, lon: ArrayLike, *, people: ArrayLike, **style: Unpack[Style]) -> Layer:
    """Cells `metres` apart, drawn as one smooth surface for each `group`; `size` is a cell's strength to 1.

    The surface is made only when the map is drawn, so a cell that privacy removes leaves no trace in it.
    """
    return _layer(name, "field", _positions(lat, lon), people, {**style})


def lines(name: str, geometry: Any, *, people: ArrayLike, **style: Unpack[Style]) -> Layer:
    """Shapely lines, in longitude and latitude; `size` is the width."""
    return _layer(name, "lines", geometry, people, {"size": 1.5, **style})


def areas(name: str, geometry: Any, *, people: ArrayLike, **style: Unpack[Style]) -> Layer:
    """Shapely polygons; `opacity` is the fill's, and `size` the width of the solid outline."""
    return _layer(name, "areas", geometry, people, {**style})


def segments(lat1: ArrayLike, lon1: ArrayLike, lat2: ArrayLike, lon2: ArrayLike) -> Any:
    """Straight lines between pairs of positions, for `lines`."""
    ends = np.column_stack([lon1, lat1, lon2, lat2]).astype(float)
    return shapely.linestrings(ends.reshape(-1, 2, 2))


def circle(lat: float, lon: float, radius_km: float) -> shapely.Polygon:
    """A true circle on the ground, for `areas`."""
    turn = np.linspace(0, 2 * np.pi, 73)
    rim_lat, rim_lon = from_plane(radius_km * np.cos(turn), radius_km * np.sin(turn), (lat, lon))
    return shapely.Polygon(np.column_stack([unwrap(rim_lon, lon), rim_lat]))


def bounds_of(
    lat: ArrayLike,
    lon: ArrayLike,
    *,
    outliers: float = 0,
    least_km: float = 1,
    weights: Any = None,
    around: float | None = None,
) -> Bounds:
    """The box round positions, leaving out a share of `outliers`, or of the `weights`, on each side."""
    lats = np.asarray(lat, float)
    if not lats.size:
        return (-0.1, -0.1, 0.1, 0.1)
    lons = unwrap(lon, mean_position(lat, lon)[1] if around is None else around)
    how: dict[str, Any] = {} if weights is None else {"weights": weights, "method": "inverted_cdf"}
    (south, north), (west, east) = (
        np.quantile(each, [outliers, 1 - outliers], **how) for each in (lats, lons)
    )
    pad = max(0, least_km / KM_PER_DEGREE - max(north - south, east - west)) / 2
    return float(west - pad), float(south - pad), float(east + pad), float(north + pad)


def padded(bounds: Bounds, share: float) -> Bounds:
    """The box, wider on each side by a share of its width and height."""
    west, south, east, north = np.array(bounds) + share * np.subtract(bounds, np.roll(bounds, 2))
    return float(west), max(float(south), -LAST_LATITUDE), float(east), min(float(north), LAST_LATITUDE)


def framing(area: Area, data: Bounds) -> Bounds:
    """The user's own study area, unless the data would be lost in it."""
    if not area.wkt:
        return data
    own = shapely.from_wkt(area.wkt).envelope
    return own.bounds if own.area <= 3 * shapely.box(*data).area else data
