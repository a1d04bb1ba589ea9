"""Counts of rows and of the distinct people behind them."""

import numpy as np
import pandas as pd

from .compiled import kernel
from .dataset import codes
from .geo import Ints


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
