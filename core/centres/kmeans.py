"""Trimmed k-means on the sphere.

This is nearly all of the method's work, so it is written for SIMD. Places are float32 offsets from
their centre of mass, in radii of gyration, and `points` holds them as four rows: x, y, z and weight.
"""

import numpy as np
from numpy import float32, int32, uint32

from ..compute.compiled import vector_kernel, vector_step
from ..data.geo import Floats
from .random_numbers import subkey, uniform
from .trimming import BUCKETS, Array, fill_buckets, move_to_kept_mean, rank_places, trim_boundary

PADDING = 32  # rows this long leave the vector loops no scalar tail
MOST_STEPS = 50


@vector_kernel
def trimmed_kmeans(
    sets: Floats, weights: Floats, k: int, trim: float, key: int, starts: int, tolerance: float, spread: bool
) -> Floats:
    """For each set of places, the k centres with the lowest trimmed inertia over some random starts.

    Places and centres are unit vectors. A run ends when no centre moves more than `tolerance` radii.
    `spread` draws the starts by weighted k-means++, so that few are needed; otherwise any k places
    are equally likely.
    """
    found = np.empty((len(sets), k, 3))
    for each in range(len(sets)):
        _best_of_starts(sets[each], weights, trim, subkey(key, each), starts, tolerance, spread, found[each])
    return found


@vector_step
def _best_of_starts(
    vectors: Floats,
    weights: Floats,
    trim: float,
    key: int,
    starts: int,
    tolerance: float,
    spread: bool,
    best: Floats,
) -> None:
    count, k = len(weights), len(best)
    points, middle, radius = _normalised(vectors, weights)
    width = points.shape[1]
    ranks, nearest = np.empty(width, int32), np.empty(width, float32)
    histogram = np.empty(k * BUCKETS, float32)
    buckets, heads, links = np.empty(width, uint32), np.empty(k * BUCKETS, uint32), np.empty(width, uint32)
    centres, lowest = np.empty((k, 3), float32), float32(1e30)
    for start in range(starts):
        _draw_start(points, count, centres, subkey(key, start), spread, nearest)
        for _ in range(MOST_STEPS):
            rank_places(points, centres, ranks, buckets)
            fill_buckets(points, count, buckets, histogram, heads, links)
            inertia = moved = float32(0)
            for centre in range(k):
                edge, part = trim_boundary(points, ranks, histogram, heads, links, centre, trim)
                squares, shift = move_to_kept_mean(points, ranks, centres, centre, edge, part)
                inertia, moved = inertia + squares, max(moved, shift)
            if moved <= tolerance * tolerance:
                break
        if inertia < lowest:
            lowest = inertia
            for centre in range(k):
                for axis in range(3):
                    best[centre, axis] = middle[axis] + radius * centres[centre, axis]
    for centre in range(k):
        length = np.sqrt(best[centre, 0] ** 2 + best[centre, 1] ** 2 + best[centre, 2] ** 2)
        for axis in range(3):
            best[centre, axis] /= max(length, 1e-300)


@vector_step
def mean_vector(vectors: Floats, weights: Floats) -> Floats:
    mean = np.zeros(3)
    for place in range(len(weights)):
        for axis in range(3):
            mean[axis] += weights[place] * vectors[place, axis]
    return mean


@vector_step
def _normalised(vectors: Floats, weights: Floats) -> tuple[Array, Floats, float]:
    count, middle, variance = len(weights), mean_vector(vectors, weights), 1e-24
    for place in range(count):
        for axis in range(3):
            variance += weights[place] * (vectors[place, axis] - middle[axis]) ** 2
    radius = np.sqrt(variance)
    points = np.zeros((4, -(-count // PADDING) * PADDING), float32)
    for place in range(count):
        points[3, place] = weights[place]
        for axis in range(3):
            points[axis, place] = (vectors[place, axis] - middle[axis]) / radius
    return points, middle, radius


@vector_step
def _draw_start(points: Array, count: int, centres: Array, key: int, spread: bool, nearest: Array) -> None:
    """Put the centres on distinct places."""
    width = points.shape[1]
    for place in range(width):
        nearest[place] = 1e12
    for centre in range(len(centres)):
        if spread:
            total = float32(0)
            for place in range(width):
                total += points[3, place] * nearest[place]
            left, chosen = float32(uniform(key, centre) * total), 0
            while chosen < count - 1:
                left -= points[3, chosen] * nearest[chosen]
                if left < 0:
                    break
                chosen += 1
        else:
            chosen = int(uniform(key, centre) * count)
            for _ in range(count):
                if nearest[chosen] > 0:
                    break
                chosen = (chosen + 1) % count
        x, y, z = points[0, chosen], points[1, chosen], points[2, chosen]
        centres[centre, 0], centres[centre, 1], centres[centre, 2] = x, y, z
        for place in range(width):
            dx, dy, dz = points[0, place] - x, points[1, place] - y, points[2, place] - z
            nearest[place] = min(nearest[place], dx * dx + dy * dy + dz * dz)
