"""One set of mobilicities with all that is needed to read it: towers, people, names and colours."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ..data.geo import Floats, Ints, mean_position, to_plane
from .factors import Factors, Singles, main_mobilicity
from .matching import Name
from .matrix import Matrix
from .params import GridParams, MobilicitySettings
from .travel import Travel

MEMBER_SHARE = 0.2
"""A person belongs to their main mobilicity, and to any other with this share of their weight."""
ENOUGH_PEOPLE, ENOUGH_WAYPOINTS = 30, 5
COMPASS = ("East", "North-east", "North", "North-west", "West", "South-west", "South", "South-east")


@dataclass(frozen=True, eq=False, kw_only=True)
class MobilicityModel:
    """Mobilicities count from 0 here, and from 1 in labels and tables."""

    travel: Travel
    matrix: Matrix
    factors: Factors
    colours: list[int]
    names: dict[int, tuple[Name, float]]
    """Those that experts' names match, with the cosine of the match."""

    @property
    def rank(self) -> int:
        return self.factors.params.rank

    @property
    def settings(self) -> MobilicitySettings:
        trips, grid = self.travel.params, self.travel.grid or GridParams()
        return MobilicitySettings(
            trips=trips, grid=grid, matrix=self.matrix.params, factors=self.factors.params
        )

    @property
    def weights(self) -> Floats:
        return self.factors.weights

    @property
    def towers(self) -> pd.DataFrame:
        return self.travel.towers

    @cached_property
    def main(self) -> Ints:
        return main_mobilicity(self.factors.memberships)

    @cached_property
    def led(self) -> Ints:
        """How many people have each as their main mobilicity."""
        return np.bincount(self.main + 1, minlength=self.rank + 1)[1:]

    @cached_property
    def shares(self) -> Singles:
        """Each person's memberships as shares of 1."""
        memberships = self.factors.memberships
        return (
            memberships
            / np.maximum(memberships.sum(axis=1, keepdims=True), 1e-30)
            * (self.main >= 0)[:, None]
        )

    @cached_property
    def members(self) -> Singles:
        """People × mobilicities: 1 where the person belongs."""
        return ((self.shares >= MEMBER_SHARE) | (self.main[:, None] == np.arange(self.rank))).astype(
            np.float32
        )

    @cached_property
    def tower_members(self) -> Ints:
        """Mobilicities × towers: members with a waypoint there, and 1 where the weight is owed to others."""
        shares = self.matrix.shares
        visited = csr_array((np.ones_like(shares.data), shares.indices, shares.indptr), shares.shape)
        return np.maximum((visited.T @ self.members).T, 1).astype(np.int64)

    @cached_property
    def traffic(self) -> Floats:
        """Mobilicities × towers: the share of all travel that each mobilicity puts at each tower."""
        return self.weights * self.factors.memberships.mean(axis=0, dtype=float)[:, None]

    @cached_property
    def whereabouts(self) -> list[str]:
        """Where each one lies from the middle of all travel, to stand in for a name."""
        lat, lon, town = self.towers["lat"], self.towers["lon"], self.travel.in_town
        # One that lies mostly out of town is placed by all its towers.
        weights = np.where((self.weights @ town > 0.5)[:, None], self.weights * town, self.weights)
        weights /= np.maximum(weights.sum(axis=1, keepdims=True), 1e-30)
        everyone = (self.matrix.tower_shares + 1e-12) * town
        plane = np.column_stack(to_plane(lat, lon, mean_position(lat, lon, everyone)))
        squares, middles = (plane**2).sum(axis=1), weights @ plane
        radius = np.sqrt(np.average(squares, weights=everyone))
        offsets = np.linalg.norm(middles, axis=1)
        spreads = np.sqrt(np.maximum(weights @ squares - offsets**2, 0))
        bearings = np.rint(np.arctan2(middles[:, 1], middles[:, 0]) / (np.pi / 4)).astype(int)
        sides = np.where(offsets <= 0.3 * radius, "Centre", np.array(COMPASS)[bearings]).tolist()
        return [
            f"Across the {side.lower()}" if wide else side
            for side, wide in zip(sides, spreads > 0.5 * radius, strict=True)
        ]

    def name(self, mobilicity: int) -> str:
        return self.names[mobilicity][0].name if mobilicity in self.names else ""

    def note(self, mobilicity: int) -> str:
        return self.names[mobilicity][0].note if mobilicity in self.names else ""

    @cached_property
    def labels(self) -> list[str]:
        return [f"{each + 1} · {self.name(each) or self.whereabouts[each]}" for each in range(self.rank)]

    @property
    def sparse_warning(self) -> str:
        """Why the log is too thin for this rank, or nothing."""
        people, typical = len(self.matrix.people), np.median(self.matrix.counts)
        if people >= ENOUGH_PEOPLE * self.rank and typical >= ENOUGH_WAYPOINTS:
            return ""
        return (
            f"Too little data for rank {self.rank}: {people:,} people have waypoints, "
            f"typically {typical:,.0f} each. Under {ENOUGH_PEOPLE * self.rank} people or "
            f"{ENOUGH_WAYPOINTS} waypoints each, a mobilicity may be one person's route, or one tower."
        )

    def absent(self, names: Sequence[Name]) -> list[Name]:
        """Those of the names that nothing here is close to."""
        shown = {name.id for name, _ in self.names.values()}
        return [name for name in names if name.id not in shown]
