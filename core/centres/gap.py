"""The gap statistic: does a further centre cover more than it would for places strewn at random?"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from ..compute.compiled import kernel
from ..data.geo import Floats, unwrap
from .cover import cover_score, radius_of_gyration_km
from .kmeans import trimmed_kmeans
from .random_numbers import subkey, uniform
from .weighted_places import AT_REST, STARTS, WeightedPlaces

MOST_REFERENCES = 100
BATCH = 10
SETTLED_AT = 2.5  # standard errors between the deciding gaps and a tie
TIE = 1e-4  # with two places every gap is 0, and rounding must not choose
# Eight k-means++ starts, stopped early, keep a reference's score within about 0.004 of 50 full runs.
REFERENCE_STARTS, REFERENCE_TOLERANCE = 8, 0.04


@dataclass(frozen=True, eq=False)
class Gaps:
    """For each k tried: the person's cover score, and the references' mean and deviation."""

    ks: range
    scores: Floats
    means: Floats
    deviations: Floats
    references: int

    @property
    def gaps(self) -> Floats:
        return self.scores - self.means

    @cached_property
    def margins(self) -> Floats:
        """By how much gap(k) − sd(k) exceeds every gap at a smaller k; infinite for the smallest."""
        return self.gaps - self.deviations - np.append(-np.inf, np.maximum.accumulate(self.gaps)[:-1])

    @cached_property
    def k(self) -> int:
        """k*: the largest k with a positive margin."""
        return self.ks[np.flatnonzero(self.margins > TIE)[-1]]

    @property
    def closeness(self) -> float:
        """How far the scores would have to move for k* to change."""
        return float(np.abs(self.margins[self.ks.index(self.k) :]).min())


def find_gaps(ks: range, scores: Floats, batch: Callable[[int, int], Floats], *, full: bool = False) -> Gaps:
    """Draw references ten at a time, until the rest of the hundred are unlikely to change k*, or `full`.

    `batch(k, number)` gives the cover scores of that batch of references.
    """
    drawn = np.empty((len(ks), MOST_REFERENCES))
    for count in range(BATCH, MOST_REFERENCES + 1, BATCH):
        drawn[:, count - BATCH : count] = [batch(k, count // BATCH - 1) for k in ks]
        seen = drawn[:, :count]
        # Scaled so that a small sample estimates the deviation of the whole hundred.
        deviations = seen.std(axis=1, ddof=1) * np.sqrt(1 - 1 / MOST_REFERENCES)
        gaps = Gaps(ks, scores, seen.mean(axis=1), deviations, count)
        if not full and _settled(gaps, seen):
            break
    return gaps


def _settled(gaps: Gaps, seen: Floats) -> bool:
    """Whether k* clearly beats its best smaller k, and every larger k clearly fails to."""
    values = gaps.gaps
    deciding = range(max(gaps.ks.index(gaps.k), 1), len(values))
    rivals = [values[:at].argmax() for at in deciding]
    variance = (seen[deciding] - seen[rivals]).var(axis=1, ddof=1) + gaps.deviations[deciding] ** 2 / 2
    error = np.sqrt(variance * (1 / gaps.references - 1 / MOST_REFERENCES))
    return bool(np.all(np.abs(gaps.margins[deciding] - TIE) >= SETTLED_AT * error))


def references(places: WeightedPlaces, seed: int, batch: int) -> Floats:
    """Ten sets of as many places as the person has, uniform in their bounding box, as unit vectors."""
    lon = unwrap(places.lon, places.centre_of_mass[1])
    box = np.radians([places.lat.min(), places.lat.max(), lon.min(), lon.max()])
    return _strewn(box, len(places), subkey(subkey(seed, len(places)), batch))


@kernel
def _strewn(box: Floats, count: int, key: int) -> Floats:
    sets = np.empty((BATCH, count, 3))
    for each in range(BATCH):
        for place in range(count):
            draw = 2 * (each * count + place)
            lat = box[0] + (box[1] - box[0]) * uniform(key, draw)
            lon = box[2] + (box[3] - box[2]) * uniform(key, draw + 1)
            sets[each, place, 0], sets[each, place, 1] = np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon)
            sets[each, place, 2] = np.sin(lat)
    return sets


def reference_scores(
    sets: Floats, weights: Floats, k: int, trim: float, key: int, full: bool = False
) -> Floats:
    """Each reference's cover score, against its own radius of gyration."""
    if k >= len(weights):
        return np.ones(len(sets))
    effort = (STARTS, AT_REST, False) if full else (REFERENCE_STARTS, REFERENCE_TOLERANCE, True)
    centres = trimmed_kmeans(sets, weights, k, trim, key, *effort)
    return _scores(sets, weights, centres)


@kernel
def _scores(sets: Floats, weights: Floats, centres: Floats) -> Floats:
    scores = np.empty(len(sets))
    for each in range(len(sets)):
        scores[each] = cover_score(
            sets[each], weights, centres[each], radius_of_gyration_km(sets[each], weights)
        )
    return scores
