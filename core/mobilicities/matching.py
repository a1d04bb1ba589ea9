"""Recognising a mobilicity again at another rank or in another period, for its colour and its name."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from ..data.geo import Floats, Ints
from .factors import Factors
from .params import MOST_RANK

REMEMBERED_FITS = 200
SAME_COLOUR, SAME_NAME = 0.4, 0.9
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


def footprint(towers: pd.Index, weights: Floats) -> pd.DataFrame:
    """A mobilicity by tower id, so that it outlives a change of tower table."""
    return pd.DataFrame({"tower": towers[weights > 0], "weight": weights[weights > 0]})


def cosines(first: NDArray[Any], second: NDArray[Any]) -> Floats:
    """Between each row of one and each row of the other; 0 for an empty row."""
    a, b = (rows / np.maximum(np.linalg.norm(rows, axis=1, keepdims=True), 1e-30) for rows in (first, second))
    return a @ b.T


def pair_up(likeness: Floats) -> tuple[Ints, Ints]:
    """The one-to-one pairs of rows and columns with the greatest total."""
    from scipy.optimize import linear_sum_assignment

    return linear_sum_assignment(likeness, maximize=True)


def _likeness(towers: pd.Index, weights: Floats, footprints: Sequence[pd.DataFrame]) -> Floats:
    laid = np.zeros((len(footprints), len(towers) + 1))
    for row, known in zip(laid, footprints, strict=True):
        at, weight = towers.get_indexer(known["tower"]), known["weight"].to_numpy()
        row[at] = weight
        row[-1] = np.linalg.norm(weight[at < 0])  # towers that are gone still count against the match
    return cosines(np.pad(weights, ((0, 0), (0, 1))), laid)


def _closest_first(likeness: Floats, least: float) -> dict[int, int]:
    """Row to column, one to one. Unlike `pair_up`, it never trades away an exact match."""
    pairs: dict[int, int] = {}
    for flat in np.argsort(-likeness, axis=None, kind="stable")[: (likeness >= least).sum()]:
        row, column = divmod(int(flat), likeness.shape[1])
        if row not in pairs and column not in pairs.values():
            pairs[row] = column
    return pairs


def match_names(towers: pd.Index, weights: Floats, names: Sequence[Name]) -> dict[int, tuple[Name, float]]:
    """The name that each mobilicity is close to, if any, and the cosine between them."""
    likeness = _likeness(towers, weights, [each.footprint for each in names])
    pairs = _closest_first(likeness, SAME_NAME)
    return {row: (names[column], float(likeness[row, column])) for row, column in pairs.items()}


@dataclass(frozen=True, eq=False)
class Palette:
    """The colours that a room has seen, so that a mobilicity keeps its own."""

    footprints: tuple[pd.DataFrame, ...] = ()
    """For each colour, the mobilicity that first took it."""
    given: dict[str, tuple[int, ...]] = field(default_factory=dict)
    """Each fit's colours, by its fingerprint."""

    def including(self, towers: pd.Index, fit: Factors) -> "Palette":
        """A mobilicity that is like none takes a new colour, or when they run out the last that is free."""
        if fit.fingerprint in self.given:
            return self
        known, weights = list(self.footprints), fit.weights
        colours = _closest_first(_likeness(towers, weights, known), SAME_COLOUR)
        for row in (row for row in range(len(weights)) if row not in colours):
            free = set(range(MOST_RANK)) - set(colours.values())
            colour = colours[row] = len(known) if len(known) < MOST_RANK else max(free)
            known[colour : colour + 1] = [footprint(towers, weights[row])]
        newest = fit.fingerprint, tuple(colours[row] for row in range(len(weights)))
        return Palette(tuple(known), dict([*self.given.items(), newest][-REMEMBERED_FITS:]))
