"""One set of mobilicities with all that is needed to read it: towers, people, names and colours."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array

from ..data.geo import Floats, Ints
from ..data.layers import ContextLayer
from .attribution import Singles
from .factors import Factors, main_mobilicity
from .matching import Match, Name
from .matrix import Matrix
from .params import MobilicitySettings
from .travel import Travel
from .whereabouts import whereabouts

MEMBER_SHARE = 0.2
"""A person belongs to their main mobilicity, and to any other with this share of their weight."""
ENOUGH_PEOPLE, ENOUGH_WAYPOINTS = 30, 5


@dataclass(frozen=True, eq=False, kw_only=True)
class MobilicityModel:
    """Mobilicities count from 0 here, and from 1 in labels and tables."""

    settings: MobilicitySettings
    travel: Travel
    """Within the study area."""
    matrix: Matrix
    factors: Factors
    colours: list[int]
    names: dict[int, Match]
    """Those that experts' names match."""
    zones: ContextLayer | None = None

    @property
    def rank(self) -> int:
        return self.factors.params.rank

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
        """Where each one lies, to stand in for a name."""
        return whereabouts(self.towers, self.weights, self.zones)

    def name(self, mobilicity: int) -> str:
        return self.names[mobilicity].name.name if mobilicity in self.names else ""

    def note(self, mobilicity: int) -> str:
        return self.names[mobilicity].name.note if mobilicity in self.names else ""

    def is_inherited(self, mobilicity: int) -> bool:
        return mobilicity in self.names and self.names[mobilicity].inherited

    def title(self, mobilicity: int) -> str:
        if not (name := self.name(mobilicity)):
            return self.whereabouts[mobilicity]
        return f"{name} (inherited)" if self.is_inherited(mobilicity) else name

    @cached_property
    def labels(self) -> list[str]:
        return [f"{each + 1} · {self.title(each)}" for each in range(self.rank)]

    @property
    def unled_share(self) -> float:
        return float((self.main < 0).mean())

    @property
    def is_thin(self) -> bool:
        """Whether there is too little data to take these mobilicities on trust."""
        matrix = self.matrix
        few = len(matrix.people) < ENOUGH_PEOPLE * self.rank or np.median(matrix.counts) < ENOUGH_WAYPOINTS
        return bool(few or matrix.is_pooled or self.unled_share > 0.5)

    def absent(self, names: Sequence[Name]) -> list[Name]:
        """Those of the names that are not shown here."""
        shown = {match.name.id for match in self.names.values()}
        return [name for name in names if name.id not in shown and (name.name or name.note)]
