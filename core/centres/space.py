"""One person's activity space: the region that is fitted, the fits, and the choice of k."""

from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from ..data.geo import Floats, Ints
from .gap import Gaps, find_gaps, reference_scores, references
from .params import CentreParams
from .random_numbers import subkey
from .regions import regions_of
from .weighted_places import Fit, WeightedPlaces


@dataclass(frozen=True, eq=False)
class ActivitySpace:
    params: CentreParams
    everywhere: WeightedPlaces
    """All the person's places, far trips included."""
    regions: Ints
    """The region of each of those. The main one is 0."""
    region: int
    """The one that was fitted."""
    fits: dict[int, Fit]
    gaps: Gaps

    @property
    def k(self) -> int:
        """k*, the number of centres."""
        return self.gaps.k

    @property
    def best(self) -> Fit:
        return self.fits[self.k]

    @property
    def cloud(self) -> WeightedPlaces:
        """The places that were fitted."""
        return self.best.places

    @property
    def far(self) -> np.ndarray:
        """Which of all the places lie in other regions."""
        return self.regions != self.region

    @property
    def far_share(self) -> float:
        return float(self.everywhere.weight[self.far].sum())


class Fitter:
    """Fits one person and keeps every fit and reference, so that new bounds on k repeat no work."""

    def __init__(self, everywhere: WeightedPlaces, params: CentreParams, region: int = 0) -> None:
        self._everywhere, self._params, self._regions = everywhere, params, regions_of(everywhere, params)
        self._region = region if region <= self._regions.max() else 0
        self._places = everywhere.only(self._regions == self._region) if self._regions.any() else everywhere
        self._trim, self._seed = float(params.trim), int(params.seed)
        self._fits: dict[int, Fit] = {}
        self._references: dict[int, Floats] = {}
        self._scores: dict[tuple[int, int], Floats] = {}

    def fit(self, k: int) -> Fit:
        if k not in self._fits:
            self._fits[k] = self._places.fit(k, self._trim, self._seed)
        return self._fits[k]

    def _batch_scores(self, k: int, batch: int) -> Floats:
        if batch not in self._references:
            self._references[batch] = references(self._places, self._seed, batch)
        if (k, batch) not in self._scores:
            sets, key = self._references[batch], subkey(subkey(self._seed, k), batch)
            self._scores[k, batch] = reference_scores(
                sets, self._places.weight, k, self._trim, key, self._params.full_references
            )
        return self._scores[k, batch]

    def space(self, k_min: int, k_max: int) -> ActivitySpace:
        ks = range(min(k_min, len(self._places)), min(k_max, len(self._places)) + 1)
        fits = {k: self.fit(k) for k in ks}
        scores = np.array([fit.score for fit in fits.values()])
        gaps = find_gaps(ks, scores, self._batch_scores, full=self._params.full_references)
        return ActivitySpace(
            replace(self._params, k_min=k_min, k_max=k_max),
            self._everywhere,
            self._regions,
            self._region,
            fits,
            gaps,
        )


def space_of(places: WeightedPlaces, params: CentreParams) -> ActivitySpace:
    return Fitter(places, params).space(params.k_min, params.k_max)


def activity_space(
    lat: ArrayLike, lon: ArrayLike, weight: ArrayLike = 1.0, params: CentreParams = CentreParams()
) -> ActivitySpace:
    """Find the centres of one person's places, with their number chosen by the gap statistic.

    Args:
        lat: Each place's latitude, in degrees.
        lon: Each place's longitude.
        weight: The time, or the visits, at each place.
        params: The trimming t, the bounds on k and the rule for far trips.

    Returns:
        `k` is k*; `best` has that fit's `positions`, `shares` and `score`; `gaps` has the evidence.

    Example:
        >>> lat = [55.68, 55.681, 55.679, 55.682, 55.78, 55.781, 55.779, 55.782]
        >>> activity_space(lat, lon=[12.57, 12.571, 12.572, 12.569] * 2).k
        2
    """
    return space_of(WeightedPlaces.of(lat, lon, weight), params)
