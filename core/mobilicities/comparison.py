"""Mobilicities of one log at different ranks and in different periods."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pandas as pd

from .matching import cosines, pair_up
from .model import MobilicityModel


def matched(first: MobilicityModel, second: MobilicityModel) -> pd.DataFrame:
    """One-to-one pairs: first, second, their cosine, and the share of its model's people that each leads."""
    likeness = cosines(first.weights, second.weights)
    left, right = pair_up(likeness)
    return pd.DataFrame(
        {
            "first": left + 1,
            "second": right + 1,
            "cosine": likeness[left, right],
            "first_share": first.led[left] / len(first.main),
            "second_share": second.led[right] / len(second.main),
        }
    )


def lineage(models: Sequence[MobilicityModel]) -> pd.DataFrame:
    """How people's main mobilicity passes from each rank to the next: rank, source, target and people."""
    tables = []
    for lower, higher in pairwise(models):
        both = (lower.main >= 0) & (higher.main >= 0)
        counts = np.bincount(lower.main[both] * higher.rank + higher.main[both])
        source, target = np.divmod(np.flatnonzero(counts), higher.rank)
        columns = {
            "rank": lower.rank,
            "source": source + 1,
            "target": target + 1,
            "people": counts[counts > 0],
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)
