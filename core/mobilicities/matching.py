"""Recognising a mobilicity again at another rank or in another period, for its colour and its name."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..data.geo import Floats, Ints
from .balance import pooled
from .factors import Factors
from .matrix import Matrix
from .params import MOST_RANK

REMEMBERED_FITS = 200
RELATED, SAME, EXACT = 0.5, 0.9, 0.9995
"""Cosines. Each half of an even split scores about 0.7, so neither takes the whole's name."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Name:
    """What experts called a mobilicity, and its `footprint` (tower, weight) when they did."""

    id: str
    name: str = ""
    note: str = ""
    rank: int
    period: str
    footprint: pd.DataFrame = field(repr=False)


@dataclass(frozen=True)
class Match:
    name: Name
    cosine: float
    inherited: bool
    """Whether the name was given to another fit's mobilicity."""


def footprint(towers: pd.Index, weights: Floats) -> pd.DataFrame:
    """A mobilicity by tower id, so that it outlives a change of tower table."""
    return pd.DataFrame({"tower": towers[weights > 0], "weight": weights[weights > 0]})


def cosines(first: NDArray[Any], second: NDArray[Any]) -> Floats:
    """Between each row of one and each row of the other; 0 for an empty row."""
    a, b = (rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-30) for rows in (first, second))
    return a @ b.T


def pair_up(likeness: Floats) -> tuple[Ints, Ints]:
    """The one-to-one pairs with the greatest total, for scoring one fit against another."""
    from scipy.optimize import linear_sum_assignment

    return linear_sum_assignment(likeness, maximize=True)


def _likeness(matrix: Matrix, weights: Floats, footprints: Sequence[pd.DataFrame]) -> Floats:
    """Pooled as the matrix is: in a thin log, one district shows at different towers each time."""
    laid, gone = np.zeros((len(footprints), len(matrix.towers))), np.zeros(len(footprints))
    for row, known in enumerate(footprints):
        at, weight = matrix.tower_ids.get_indexer(known["tower"]), known["weight"].to_numpy()
        laid[row, at[at >= 0]] = weight[at >= 0]
        gone[row] = np.linalg.norm(weight[at < 0]) / (np.linalg.norm(weight) + 1e-30)
    # Towers that are gone still count against the match.
    return cosines(pooled(weights, matrix.pool), pooled(laid, matrix.pool)) * np.sqrt((1 - gone**2).clip(0))


def closest_pairs(likeness: Floats, least: float) -> dict[int, int]:
    """Row to column, one to one and closest first: the matcher behind pairs, colours and names."""
    pairs: dict[int, int] = {}
    for flat in np.argsort(-likeness, axis=None, kind="stable")[: (likeness >= least).sum()]:
        row, column = divmod(int(flat), likeness.shape[1])
        if row not in pairs and column not in pairs.values():
            pairs[row] = column
    return pairs


def match_names(matrix: Matrix, weights: Floats, names: Sequence[Name]) -> dict[int, Match]:
    """The name that each mobilicity is close to, if any. One that was given to this very fit comes first."""
    likeness = _likeness(matrix, weights, [each.footprint for each in names])
    here = [(each.rank, each.period) == (len(weights), matrix.params.period) for each in names]
    own = (likeness >= EXACT) & np.array(here, bool)
    likeness *= own | np.array([bool(each.name or each.note) for each in names], bool)
    return {
        row: Match(names[column], float(likeness[row, column]), inherited=not own[row, column])
        for row, column in closest_pairs(likeness + own, SAME).items()
    }


@dataclass(frozen=True, eq=False)
class Palette:
    """The colours that a room has seen, so that a mobilicity keeps its own."""

    footprints: tuple[pd.DataFrame, ...] = ()
    """For each colour, the mobilicity that first took it."""
    given: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """Each fit's colours, by its fingerprint."""

    def including(self, matrix: Matrix, fit: Factors) -> "Palette":
        """A mobilicity that is like none takes a new colour, or when they run out the last that is free."""
        if fit.fingerprint in self.given:
            return self
        known, weights = list(self.footprints), fit.weights
        colours = closest_pairs(_likeness(matrix, weights, known), RELATED)
        for row in (row for row in range(len(weights)) if row not in colours):
            free = set(range(MOST_RANK)) - set(colours.values())
            colour = colours[row] = len(known) if len(known) < MOST_RANK else max(free)
            known[colour : colour + 1] = [footprint(matrix.tower_ids, weights[row])]
        newest = fit.fingerprint, tuple(colours[row] for row in range(len(weights)))
        return Palette(tuple(known), dict([*self.given.items(), newest][-REMEMBERED_FITS:]))
