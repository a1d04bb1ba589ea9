"""The radius of gyration and the cover score. Weights sum to 1."""

import numpy as np

from ..compute.compiled import kernel
from ..data.geo import EARTH_KM, Floats
from .kmeans import mean_vector


@kernel
def _squared_km(vectors: Floats, place: int, centres: Floats) -> float:
    """The squared great-circle distance from a place to its nearest centre."""
    chord = 4.0
    for centre in range(len(centres)):
        dx = vectors[place, 0] - centres[centre, 0]
        dy = vectors[place, 1] - centres[centre, 1]
        dz = vectors[place, 2] - centres[centre, 2]
        chord = min(chord, dx * dx + dy * dy + dz * dz)
    # Within 600 km two terms of the series match the arcsine to a part in a million.
    return EARTH_KM**2 * (chord + chord**2 / 12 if chord < 0.009 else 4 * np.arcsin(np.sqrt(chord) / 2) ** 2)


@kernel
def radius_of_gyration_km(vectors: Floats, weights: Floats) -> float:
    """r_g = √(Σ w·d²), with d the distance to the centre of mass (the paper's equation 2)."""
    mean, middle, total = mean_vector(vectors, weights), np.empty((1, 3)), 0.0
    for axis in range(3):
        middle[0, axis] = mean[axis] / np.sqrt(mean[0] ** 2 + mean[1] ** 2 + mean[2] ** 2 + 1e-300)
    for place in range(len(weights)):
        total += weights[place] * _squared_km(vectors, place, middle)
    return np.sqrt(total) if len(weights) > 1 else 0.0


@kernel
def cover_score(vectors: Floats, weights: Floats, centres: Floats, radius_km: float) -> float:
    """The exact area under T(A): Σ w·max(0, 1 − A), where A = k·d²/r_g². One place scores 1."""
    if radius_km == 0:
        return 1.0
    score = 0.0
    for place in range(len(weights)):
        score += weights[place] * max(
            0.0, 1 - len(centres) * _squared_km(vectors, place, centres) / radius_km**2
        )
    return score
