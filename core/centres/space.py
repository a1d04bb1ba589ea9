"""One person's activity space: the far-trip rule, the fits, and the choice of k."""

from dataclasses import dataclass, replace
from functools import cache

import numpy as np
from numpy.typing import ArrayLike

from ..data.geo import Floats, arc_km
from .gap import Gaps, find_gaps, reference_scores, references
from .params import CentreParams
from .random_numbers import subkey
from .weighted_places import Fit, WeightedPlaces


@dataclass(frozen=True, eq=False)
class ActivitySpace:
    params: CentreParams
    everywhere: WeightedPlaces
    """All the person's places, far trips included."""
    far: np.ndarray
    """Which of those were set aside."""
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
    def far_share(self) -> float:
        return float(self.everywhere.weight[self.far].sum())


def far_trips(places: WeightedPlaces, params: CentreParams) -> np.ndarray:
    """Places far from the heaviest one, if together they hold little weight."""
    far = arc_km(places.vectors, places.vectors[0]) > params.far_km
    return far & (not params.keep_far_trips and places.weight[far].sum() < params.far_share)


class Fitter:
    """Fits one person and keeps every fit and reference, so that new bounds on k repeat no work."""

    def __init__(self, everywhere: WeightedPlaces, params: CentreParams) -> None:
        self._everywhere, self._params, self._far = everywhere, params, far_trips(everywhere, params)
        places = self.places = everywhere.only(~self._far) if self._far.any() else everywhere
        trim, seed = float(params.trim), int(params.seed)
        sets = cache(lambda batch: references(places, seed, batch))

        @cache
        def fit(k: int) -> Fit:
            return places.fit(k, trim, seed)

        @cache
        def batch_scores(k: int, batch: int) -> Floats:
            return reference_scores(sets(batch), places.weight, k, trim, subkey(subkey(seed, k), batch))

        self.fit, self._batch_scores = fit, batch_scores

    def space(self, k_min: int, k_max: int) -> ActivitySpace:
        ks = range(min(k_min, len(self.places)), min(k_max, len(self.places)) + 1)
        fits = {k: self.fit(k) for k in ks}
        gaps = find_gaps(ks, np.array([fit.score for fit in fits.values()]), self._batch_scores)
        return ActivitySpace(
            replace(self._params, k_min=k_min, k_max=k_max), self._everywhere, self._far, fits, gaps
        )


def space_of(places: WeightedPlaces, params: CentreParams) -> ActivitySpace:
    return Fitter(places, params).space(params.k_min, params.k_max)


def activity_space(
    lat: ArrayLike, lon: ArrayLike, weight: ArrayLike = 1.0, params: CentreParams = CentreParams()
) -> ActivitySpace:
    """The centres of one person's weighted places, with the number of them chosen by the gap statistic."""
    return space_of(WeightedPlaces.of(lat, lon, weight), params)
