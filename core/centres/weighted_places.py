"""One person's weighted places, and k centres fitted to them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from ..data.dataset import PLACES_PER_PERSON
from ..data.geo import Floats, Ints, arc_km, lat_lon, unit_vectors, unwrap
from ..errors import MobilensError
from .cover import cover_score, radius_of_gyration_km
from .kmeans import trimmed_kmeans
from .random_numbers import subkey

STARTS = 50
AT_REST = 1e-7  # radii of gyration; below float32's resolution


@dataclass(frozen=True, eq=False)
class WeightedPlaces:
    """Distinct places, heaviest first, with weights that sum to 1."""

    lat: Floats
    lon: Floats
    weight: Floats

    @classmethod
    def of(cls, lat: ArrayLike, lon: ArrayLike, weight: ArrayLike = 1.0) -> "WeightedPlaces":
        """From positions in any order; a repeated one is merged."""
        lats, lons, weights = np.broadcast_arrays(
            *(np.atleast_1d(np.asarray(each, float)) for each in (lat, lon, weight))
        )
        valid = (np.abs(lats) <= 90) & np.isfinite(lons) & np.isfinite(weights) & (weights >= 0)
        if not valid.all() or not weights.any():
            raise MobilensError(
                "Places need positions in degrees, and weights that are not negative or all 0."
            )
        spots, which = np.unique((lats + 1j * unwrap(lons, 0))[weights > 0], return_inverse=True)
        if len(spots) > PLACES_PER_PERSON:
            raise MobilensError(
                f"One person has {len(spots):,} places, and the limit is {PLACES_PER_PERSON:,}. Is the "
                "person column missing?"
            )
        shares = np.bincount(which, weights[weights > 0]) / weights.sum()
        order = np.argsort(-shares.astype(np.float32), kind="stable")
        return cls(spots.real[order], spots.imag[order], shares[order])

    def __len__(self) -> int:
        return len(self.weight)

    def only(self, keep: np.ndarray) -> "WeightedPlaces":
        return WeightedPlaces(self.lat[keep], self.lon[keep], self.weight[keep] / self.weight[keep].sum())

    @cached_property
    def vectors(self) -> Floats:
        return unit_vectors(self.lat, self.lon)

    @cached_property
    def centre_of_mass(self) -> tuple[float, float]:
        lat, lon = lat_lon(self.weight @ self.vectors)
        return float(lat), float(lon)

    @cached_property
    def radius_km(self) -> float:
        """The radius of gyration."""
        return radius_of_gyration_km(self.vectors, self.weight)

    def fit(self, k: int, trim: float, seed: int = 0) -> "Fit":
        """The best of 50 runs of trimmed k-means. k is capped at the number of places."""
        k = min(int(k), len(self))
        if k == len(self):
            return Fit(self, float(trim), self.vectors)
        key = subkey(int(seed), k)
        (centres,) = trimmed_kmeans(
            self.vectors[None], self.weight, k, float(trim), key, STARTS, AT_REST, False
        )
        return Fit(self, float(trim), centres)


@dataclass(frozen=True, eq=False)
class Fit:
    """k centres of one person's places, numbered from 0 by the share of weight nearest to them."""

    places: WeightedPlaces
    trim: float
    _found: Floats

    @property
    def k(self) -> int:
        return len(self._found)

    @cached_property
    def score(self) -> float:
        return cover_score(self.places.vectors, self.places.weight, self._found, self.places.radius_km)

    @property
    def radius_km(self) -> float:
        """r_k = r_g/√k: together the circles have the area of the circle of gyration."""
        return self.places.radius_km / np.sqrt(self.k)

    @cached_property
    def vectors(self) -> Floats:
        held = np.bincount(nearest_centre(self.places.vectors, self._found), self.places.weight, self.k)
        return self._found[np.argsort(-held, kind="stable")]

    @cached_property
    def positions(self) -> tuple[Floats, Floats]:
        return lat_lon(self.vectors)

    @cached_property
    def nearest(self) -> Ints:
        """Each place's centre."""
        return nearest_centre(self.places.vectors, self.vectors)

    @cached_property
    def distance_km(self) -> Floats:
        """From each place to its centre."""
        return arc_km(self.places.vectors, self.vectors[self.nearest])

    @cached_property
    def shares(self) -> np.ndarray:
        return np.bincount(self.nearest, self.places.weight, self.k)

    @property
    def spread_km(self) -> Floats:
        """For each centre, the root mean square distance of its places."""
        squares = np.bincount(self.nearest, self.places.weight * self.distance_km**2, self.k)
        return np.sqrt(squares / np.maximum(self.shares, 1e-300))

    @property
    def apart_km(self) -> Floats:
        """The k × k distances between centres."""
        return arc_km(self.vectors[:, None], self.vectors)

    @property
    def trimmed(self) -> np.ndarray:
        """The places that lie wholly beyond the share t of their centre's weight."""
        order = np.lexsort((self.distance_km, self.nearest))
        before = np.empty(len(order))
        before[order] = np.cumsum(self.places.weight[order]) - self.places.weight[order]
        before -= (np.cumsum(self.shares) - self.shares)[self.nearest]
        return (before >= self.trim * self.shares[self.nearest]) & (self.trim < 1)

    def reach_km(self, share: float) -> float:
        """How near its centre this share of the weight lies."""
        return float(np.quantile(self.distance_km, share, weights=self.places.weight, method="inverted_cdf"))

    def covered(self, area: ArrayLike) -> Floats:
        """T(A): the share of weight within the circles, when they have A times their full area."""
        order = np.argsort(self.distance_km)
        reach = self.radius_km * np.sqrt(np.asarray(area, float)) + 1e-6
        return np.append(0, np.cumsum(self.places.weight[order]))[
            np.searchsorted(self.distance_km[order], reach, "right")
        ]


def nearest_centre(vectors: Floats, centres: Floats) -> Ints:
    return np.square(vectors[:, None] - centres).sum(axis=2).argmin(axis=1)
