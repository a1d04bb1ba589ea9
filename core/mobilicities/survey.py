"""Error and stability over a range of ranks, and the rank that they suggest."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..compute.parallel import Progress, unwatched
from ..errors import MobilensError
from .factors import check_rank, descend, factorise, highest_rank, side_by_side
from .matching import cosines, pair_up
from .matrix import Matrix
from .model import ENOUGH_PEOPLE
from .params import MOST_RANK, FactorParams, MatrixParams

SPLITS, HALF_PEOPLE = 4, 4000
STABLE = 0.85


@dataclass(frozen=True, eq=False, kw_only=True)
class Survey:
    """`ranks` has rank, relative_error, stability, elbow and suggested.

    The elbow of rank k is what it gains over k − 1 in squared error, divided by what k + 1 gains.
    """

    ranks: pd.DataFrame
    matrix_params: MatrixParams
    seed: int
    people: int

    @property
    def suggestion(self) -> int:
        return int(self.ranks.loc[self.ranks["suggested"], "rank"].iloc[0])

    @property
    def is_stable(self) -> bool:
        return bool((self.ranks["stability"] >= STABLE).any())


def stability_of(matrix: Matrix, rank: int, seed: int) -> float:
    """How alike the mobilicities of two halves with no person in common are: the mean matched cosine."""
    if len(matrix.people) < 2 * rank:
        return 0.0

    def agreement(split: int) -> float:
        rng = np.random.default_rng([seed, split])
        half = min(len(matrix.people) // 2, HALF_PEOPLE)
        options = {"init": "nndsvda", "tol": 3e-3, "max_iter": 60, "random_state": seed}
        halves = np.sort(rng.choice(len(matrix.people), (2, half), replace=False))
        likeness = cosines(*(descend(matrix.fitted[rows], rank, **options)[1] for rows in halves))
        return float(likeness[pair_up(likeness)].mean())

    return min(float(np.mean(side_by_side(agreement, SPLITS))), 1.0)


def survey_ranks(
    matrix: Matrix, low: int, high: int, seed: int = 0, progress: Progress = unwatched
) -> Survey:
    """Suggests the stable rank with the sharpest elbow.

    If none is stable, it suggests the most stable of those that the log has enough people for.
    Ranks that half of the people cannot support are left out.
    """
    if not 1 <= low <= high <= MOST_RANK:
        raise MobilensError(f"A survey runs from a low rank to a high one, within 1 to {MOST_RANK}.")
    check_rank(matrix, low)
    high = min(high, len(matrix.people) // 2, highest_rank(matrix))
    if high < low:
        raise MobilensError(f"A survey from rank {low} needs at least {2 * low} people with waypoints.")
    errors, stabilities = {0: 1.0}, []
    fitted = range(max(low - 1, 1), min(high + 1, MOST_RANK, highest_rank(matrix)) + 1)
    for done, rank in enumerate(fitted, 1):
        errors[rank] = factorise(matrix, FactorParams(rank=rank, seed=seed)).relative_error
        if low <= rank <= high:
            stabilities.append(stability_of(matrix, rank, seed))
        progress(done / len(fitted))
    error = pd.Series(errors)
    gain = (-(error**2).diff()).clip(lower=1e-4)
    ranks = pd.DataFrame({"relative_error": error, "elbow": gain / gain.shift(-1)}).loc[low:high]
    ranks.insert(1, "stability", stabilities)
    stable = ranks[ranks["stability"] >= STABLE]
    affordable = ranks.loc[: max(low, len(matrix.people) // ENOUGH_PEOPLE)]
    best = stable["elbow"].fillna(1).idxmax() if len(stable) else affordable["stability"].idxmax()
    ranks = ranks.assign(suggested=ranks.index == best).reset_index(names="rank")
    return Survey(ranks=ranks, matrix_params=matrix.params, seed=seed, people=len(matrix.people))
