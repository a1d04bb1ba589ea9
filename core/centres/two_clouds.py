"""The paper's simulated person: two Gaussian clouds of equally weighted places (Figures 2 and S4)."""

from collections.abc import Sequence
from itertools import product

import numpy as np
import pandas as pd

from ..compute.parallel import Progress, map_threads, unwatched
from ..data.geo import from_plane
from .params import CentreParams
from .space import space_of
from .weighted_places import WeightedPlaces


def two_clouds(
    distance_km: float, variance: float, first_share: float = 0.5, places: int = 100, seed: int = 0
) -> WeightedPlaces:
    east, north = np.random.default_rng(seed).normal(0, np.sqrt(variance), (2, places))
    east += np.where(np.arange(places) < round(first_share * places), -distance_km, distance_km) / 2
    return WeightedPlaces.of(*from_plane(east, north, (0, 0)))


def k_over_grid(
    distances: Sequence[float],
    variances: Sequence[float],
    first_shares: Sequence[float],
    runs: int,
    progress: Progress = unwatched,
) -> pd.DataFrame:
    """distance, variance, first_share, mean_k, share_two: k* over `runs` samples of each case."""

    def case(numbered: tuple[int, tuple[float, float, float]]) -> tuple[float, ...]:
        number, shape = numbered
        ks = np.array(
            [
                space_of(two_clouds(*shape, seed=number * runs + run), CentreParams(seed=run)).k
                for run in range(runs)
            ]
        )
        return (*shape, ks.mean(), (ks == 2).mean())

    rows = map_threads(case, list(enumerate(product(distances, variances, first_shares))), progress)
    return pd.DataFrame(rows, columns=["distance", "variance", "first_share", "mean_k", "share_two"])
