"""Geometry on the sphere. Angles are degrees, and latitude comes first."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]

EARTH_KM = 6371.0088
KM_PER_DEGREE = EARTH_KM * np.pi / 180


def unit_vectors(lat: ArrayLike, lon: ArrayLike) -> Floats:
    """Positions as points on the unit sphere, along a new last axis."""
    phi, lam = np.radians(np.asarray(lat, float)), np.radians(np.asarray(lon, float))
    return np.stack([np.cos(phi) * np.cos(lam), np.cos(phi) * np.sin(lam), np.sin(phi)], axis=-1)


def lat_lon(vectors: Floats) -> tuple[Floats, Floats]:
    """The positions that vectors of any length point at."""
    x, y, z = np.moveaxis(vectors, -1, 0)
    return np.degrees(np.arctan2(z, np.hypot(x, y))), np.degrees(np.arctan2(y, x))


def arc_km(first: Floats, second: Floats) -> Floats:
    """Great-circle distance between unit vectors."""
    return 2 * EARTH_KM * np.arcsin(np.minimum(np.linalg.norm(first - second, axis=-1) / 2, 1))


def distance_km(lat1: ArrayLike, lon1: ArrayLike, lat2: ArrayLike, lon2: ArrayLike) -> Floats:
    """Great-circle distance between positions."""
    return arc_km(unit_vectors(lat1, lon1), unit_vectors(lat2, lon2))


def mean_position(lat: ArrayLike, lon: ArrayLike, weight: ArrayLike | None = None) -> tuple[float, float]:
    """The centre of mass, on the surface."""
    weights = None if weight is None else np.asarray(weight, float)
    mean_lat, mean_lon = lat_lon(np.average(unit_vectors(lat, lon), axis=0, weights=weights))
    return float(mean_lat), float(mean_lon)


def _local_axes(origin: tuple[float, float]) -> Floats:
    """Rows: east, north and up at the origin."""
    lat, lon = origin
    return unit_vectors([0, lat + 90, lat], [lon + 90, lon, lon])


def to_plane(lat: ArrayLike, lon: ArrayLike, origin: tuple[float, float]) -> tuple[Floats, Floats]:
    """Kilometres east and north of the origin, true in distance and bearing from it."""
    east, north, up = np.moveaxis(unit_vectors(lat, lon) @ _local_axes(origin).T, -1, 0)
    km, bearing = EARTH_KM * np.arctan2(np.hypot(east, north), up), np.arctan2(east, north)
    return km * np.sin(bearing), km * np.cos(bearing)


def from_plane(east_km: ArrayLike, north_km: ArrayLike, origin: tuple[float, float]) -> tuple[Floats, Floats]:
    """The inverse of `to_plane`."""
    east, north = np.asarray(east_km, float), np.asarray(north_km, float)
    angle, bearing = np.hypot(east, north) / EARTH_KM, np.arctan2(east, north)
    local = np.stack([np.sin(angle) * np.sin(bearing), np.sin(angle) * np.cos(bearing), np.cos(angle)], -1)
    return lat_lon(local @ _local_axes(origin))


def unwrap(lon: ArrayLike, around: float) -> Floats:
    """Longitudes within 180° of `around`, so that the 180th meridian splits nothing."""
    degrees = np.asarray(lon, float)
    return degrees - 360 * np.round((degrees - around) / 360)
