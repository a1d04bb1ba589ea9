"""Counts of rows and of the distinct people behind them, and how sure a share of them is."""

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from ..compute.compiled import kernel
from .columns import codes
from .geo import Floats, Ints

Z_95 = 1.959964


@kernel
def _count(person: np.ndarray, group: Ints, groups: int) -> tuple[Ints, Ints]:
    rows, people, last = np.zeros(groups, np.int64), np.zeros(groups, np.int64), np.full(groups, -1)
    for row in range(len(person)):
        if group[row] >= 0:
            rows[group[row]] += 1
            people[group[row]] += last[group[row]] != person[row]
            last[group[row]] = person[row]
    return rows, people


def count_by(person: pd.Series, group: Ints, groups: int) -> tuple[Ints, Ints]:
    """Rows and distinct people in each group, for rows sorted by person. A negative group is skipped."""
    return _count(codes(person).astype(np.int32), np.require(group, np.int64, "W"), groups)


def wilson_interval(successes: ArrayLike, trials: ArrayLike) -> tuple[Floats, Floats]:
    """The 95% interval of a share."""
    hits, count = np.asarray(successes, float), np.asarray(trials, float)
    half = Z_95 * np.sqrt(hits * (count - hits) / count + Z_95**2 / 4)
    low, high = ((hits + Z_95**2 / 2 + side) / (count + Z_95**2) for side in (-half, half))
    return np.clip(low, 0, 1), np.clip(high, 0, 1)
