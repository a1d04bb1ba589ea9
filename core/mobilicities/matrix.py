"""The waypoints matrix W: the share of each person's within-trip events that fell at each tower."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from ..data.columns import codes
from ..data.geo import Floats, Ints
from .params import PERIODS, MatrixParams
from .towers import left_out, voronoi_cells
from .travel import Travel


@dataclass(frozen=True, eq=False, kw_only=True)
class Matrix:
    """People with no waypoint have no row. Every tower has a column, empty if it is left out."""

    params: MatrixParams
    shares: csr_array = field(repr=False)
    people: Ints
    """Each row's position in `Travel.people`."""
    counts: Ints
    """Each row's number of waypoints."""
    used: NDArray[np.bool_]
    """Which rows of `Travel.waypoints` count."""
    towers: pd.DataFrame = field(repr=False)
    kept_towers: NDArray[np.bool_]

    @cached_property
    def cells(self) -> Any:
        """Each kept tower's Voronoi cell. The others have none, so that they leave no holes."""
        cells = np.full(len(self.towers), None)
        cells[self.kept_towers] = voronoi_cells(self.towers[self.kept_towers])
        return cells

    @cached_property
    def tower_people(self) -> Ints:
        return np.bincount(self.shares.indices, minlength=self.shares.shape[1])

    @cached_property
    def tower_shares(self) -> Floats:
        """Each tower's share of the whole matrix."""
        return np.bincount(self.shares.indices, self.shares.data, self.shares.shape[1]) / len(self.people)


def waypoints_matrix(travel: Travel, params: MatrixParams | None = None) -> Matrix:
    """w[i, j] = person i's waypoints at tower j ÷ person i's waypoints, with no tf-idf."""
    params = params or MatrixParams()
    kept_towers = ~left_out(travel.towers, params)
    person, tower = codes(travel.waypoints["person"]), codes(travel.waypoints["tower"])
    used = kept_towers[tower]
    if params.period != "all":
        in_period = np.zeros((7, 24), bool)
        in_period[np.ix_(*PERIODS[params.period][::-1])] = True
        used &= in_period.ravel()[travel.waypoint_hours]
    counts = np.bincount(person[used], minlength=len(travel.people))
    if params.min_waypoints > 1:
        counts[counts < params.min_waypoints] = 0
        used &= counts[person] > 0
    people = np.flatnonzero(counts)
    starts = np.append(0, counts[people].cumsum()).astype(np.int32 if len(used) < 2**31 else np.int64)
    entries = np.ones(starts[-1], np.float32), tower[used].astype(starts.dtype), starts
    shares = csr_array(entries, shape=(len(people), len(kept_towers)))
    shares.sum_duplicates()
    shares.data /= counts[people].astype(np.float32).repeat(np.diff(shares.indptr))
    return Matrix(
        params=params,
        shares=shares,
        people=people,
        counts=counts[people],
        used=used,
        towers=travel.towers,
        kept_towers=kept_towers,
    )
