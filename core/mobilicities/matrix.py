"""The waypoints matrix W: the share of each person's within-trip events that fell at each tower."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ..data.area import EVERYWHERE, OUTSIDE, Area
from ..data.columns import codes
from ..data.geo import Floats, Ints
from .balance import balanced_rows, passes, pool_towers, pooled, waypoint_weights
from .params import MatrixParams, hours_of
from .towers import left_out, voronoi_cells
from .travel import Travel


@dataclass(frozen=True, eq=False, kw_only=True)
class Matrix:
    """People with no waypoint have no row. Every tower has a column, empty if it is left out."""

    params: MatrixParams
    shares: csr_array = field(repr=False)
    fitted: csr_array = field(repr=False)
    """What is factorised: the shares, or their balanced rows."""
    pool: csr_array | None = field(repr=False)
    """Where towers are pooled: towers × nodes `pool_km` apart."""
    nodes: csr_array | None = field(repr=False)
    """The same for just the nodes in use, which are the columns of `fitted`."""
    pool_km: float
    is_pooled: bool
    """Whether people met too seldom at single towers or cells. GPS has a pool as fine as its grid anyway."""
    people: Ints
    """Each row's position in `Travel.people`."""
    counts: Ints
    """Each row's number of waypoints."""
    used: NDArray[np.bool_]
    """Which rows of `Travel.waypoints` count."""
    dropped: dict[str, int]
    """Why the others do not."""
    outside_share: float
    """Of the period's travel, what lies outside the study area."""
    towers: pd.DataFrame = field(repr=False)
    unit: str
    is_given: bool
    kept_towers: NDArray[np.bool_]

    @cached_property
    def cells(self) -> Any:
        """Each kept tower's Voronoi cell. The others have none, so that they leave no holes."""
        cells = np.full(len(self.towers), None)
        cells[self.kept_towers] = voronoi_cells(self.towers[self.kept_towers])
        return cells

    @cached_property
    def tower_ids(self) -> pd.Index:
        return pd.Index(self.towers["tower"])

    @cached_property
    def tower_people(self) -> Ints:
        return np.bincount(self.shares.indices, minlength=self.shares.shape[1])

    @cached_property
    def tower_shares(self) -> Floats:
        """Each tower's share of the whole matrix."""
        return np.bincount(self.shares.indices, self.shares.data, self.shares.shape[1]) / len(self.people)


def waypoints_matrix(travel: Travel, params: MatrixParams | None = None, area: Area = EVERYWHERE) -> Matrix:
    """w[i, j] = person i's waypoints at tower j ÷ person i's waypoints, with no tf-idf."""
    params = params or MatrixParams()
    balanced, inside = (
        params.weighting == "balanced",
        area.contains(travel.towers["lat"], travel.towers["lon"]),
    )
    kept_towers = inside & ~left_out(travel.towers, params)
    person, tower = codes(travel.waypoints["person"]), codes(travel.waypoints["tower"])
    used, dropped = np.ones(len(tower), bool), {}

    def keep(waypoints: NDArray[np.bool_], others: str) -> None:
        dropped[others] = np.count_nonzero(used & ~waypoints)
        used[:] &= waypoints

    if balanced and travel.grid:
        keep(passes(travel), "in the same cell as the one before")
    if params.period != "all":
        keep(hours_of(params.period)[travel.waypoint_hours], "in other periods")
    outside_share = float(1 - inside[tower[used]].mean()) if used.any() else 0.0
    keep(inside[tower], OUTSIDE)
    keep(kept_towers[tower], "at indoor towers")
    counts = np.bincount(person[used], minlength=len(travel.people))
    if params.min_waypoints > 1:
        counts[counts < params.min_waypoints] = 0
        keep(counts[person] > 0, "of people with too few")
    people = np.flatnonzero(counts)
    starts = np.append(0, counts[people].cumsum()).astype(np.int32 if len(used) < 2**31 else np.int64)
    weights = (
        waypoint_weights(travel)[used] if balanced and not travel.grid else np.ones(starts[-1], np.float32)
    )
    shares = csr_array((weights, tower[used].astype(starts.dtype), starts), shape=(len(people), len(inside)))
    shares.sum_duplicates()
    shares.data /= shares.sum(axis=1).repeat(np.diff(shares.indptr))
    pool_km, pool = pool_towers(travel, shares) if balanced else (0.0, None)
    nodes = None if pool is None else pool[:, np.flatnonzero(shares.sum(axis=0) @ pool)]
    return Matrix(
        params=params,
        shares=shares,
        fitted=balanced_rows(pooled(shares, nodes), counts[people]) if balanced else shares,
        pool=pool,
        nodes=nodes,
        pool_km=pool_km,
        is_pooled=pool_km > (travel.grid.cell_km if travel.grid else 0),
        people=people,
        counts=counts[people],
        used=used,
        dropped={fate: int(count) for fate, count in dropped.items()},
        outside_share=outside_share,
        towers=travel.towers,
        unit=travel.unit,
        is_given=travel.is_given,
        kept_towers=kept_towers,
    )
