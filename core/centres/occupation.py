"""Descriptions of where a person is: the paper's occupation model, and two classic shapes."""

import numpy as np
import shapely

from ..data.geo import Floats, arc_km, from_plane, to_plane, unit_vectors, unwrap
from .weighted_places import Fit, WeightedPlaces

LEAST_RADIUS_KM = 0.03  # a person with one place still has a density


def log_occupation(vectors: Floats, centres: Floats, shares: Floats, radius_km: float) -> Floats:
    """log P(x) per km², where P(x) = Σ W·N(c, r_g²/k)(x): the paper's equation 5."""
    variance = max(radius_km, LEAST_RADIUS_KM) ** 2 / len(centres)
    held = shares > 0
    terms = np.log(shares[held]) - arc_km(vectors[:, None], centres[held]) ** 2 / (2 * variance)
    return np.logaddexp.reduce(terms, axis=1) - np.log(2 * np.pi * variance)


def occupation_regions(fit: Fit, shares: tuple[float, ...], cells: int = 120) -> list[shapely.Geometry]:
    """The smallest regions in which the occupation model puts each share of the time."""
    from contourpy import contour_generator

    origin, reach = fit.places.centre_of_mass, 3.2 * max(fit.radius_km, LEAST_RADIUS_KM)
    axes = (np.linspace(km.min() - reach, km.max() + reach, cells) for km in to_plane(*fit.positions, origin))
    east, north = np.meshgrid(*axes)
    lat, lon = from_plane(east, north, origin)
    vectors = unit_vectors(lat, lon).reshape(-1, 3)
    density = np.exp(log_occupation(vectors, fit.vectors, fit.shares, fit.places.radius_km))
    densest = np.sort(density)[::-1]
    levels = densest[np.searchsorted(np.cumsum(densest) / densest.sum(), shares)]
    contours = contour_generator(unwrap(lon, origin[1]), lat, density.reshape(lat.shape))
    return [
        shapely.MultiPolygon([(ring, []) for ring in contours.lines(level) if len(ring) > 3])
        for level in levels
    ]


def deviational_ellipse(places: WeightedPlaces) -> shapely.Polygon:
    """The weighted standard deviational ellipse, with semi-axes of √2 deviations as GIS packages draw it."""
    plane = np.column_stack(to_plane(places.lat, places.lon, places.centre_of_mass))
    variances, axes = np.linalg.eigh(plane.T @ (plane * places.weight[:, None]))
    turn = np.linspace(0, 2 * np.pi, 73)
    rim = np.column_stack([np.cos(turn), np.sin(turn)]) * np.sqrt(2 * np.maximum(variances, 0)) @ axes.T
    lat, lon = from_plane(rim[:, 0], rim[:, 1], places.centre_of_mass)
    return shapely.Polygon(np.column_stack([unwrap(lon, places.centre_of_mass[1]), lat]))


def convex_hull(places: WeightedPlaces) -> shapely.Geometry:
    return shapely.multipoints(
        np.column_stack([unwrap(places.lon, places.centre_of_mass[1]), places.lat])
    ).convex_hull
