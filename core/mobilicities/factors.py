"""Non-negative matrix factorisation: W ≈ U T in the Frobenius norm, by scikit-learn's coordinate descent."""

import warnings
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cache, cached_property
from typing import Any, TypeVar

import numpy as np
from scipy.sparse import csr_array
from threadpoolctl import ThreadpoolController

from ..compute.parallel import map_threads
from ..data.fingerprint import fingerprint_of
from ..data.geo import Floats, Ints
from ..errors import MobilensError
from ..wording import counted, people_counted
from .attribution import Singles, as_shares
from .matrix import Matrix
from .params import FactorParams, MatrixParams

R = TypeVar("R")

_blas = cache(ThreadpoolController)

SAMPLE_A_RANK, LEAST_SAMPLE = 1000, 8000
POLISH_ITERATIONS = 3
LEAST_WEIGHT = 0.05
"""The weights of someone whom the mobilicities describe well add up to about 1."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Factors:
    """Mobilicities in order of the people that they lead."""

    params: FactorParams
    matrix_params: MatrixParams
    weights: Floats = field(repr=False)
    """T, mobilicities × towers. Each row sums to 1."""
    memberships: Singles = field(repr=False)
    """U, rows of the matrix × mobilicities. It carries the scale, so a person's weights can be compared."""
    relative_error: float

    @cached_property
    def fingerprint(self) -> str:
        return fingerprint_of(self.weights)


def main_mobilicity(memberships: Singles) -> Ints:
    """Each person's heaviest mobilicity, or -1 where none describes their travel."""
    main = memberships.argmax(axis=1)
    return np.where(memberships[np.arange(len(main)), main] >= LEAST_WEIGHT, main, -1)


def descend(shares: csr_array, rank: int, *start: Singles, **options: Any) -> tuple[Singles, Singles]:
    """One run from one start."""
    from sklearn.decomposition import non_negative_factorization

    warnings.filterwarnings("ignore", "Maximum number of iterations", module="sklearn")  # capped on purpose
    return non_negative_factorization(shares, *start, n_components=rank, **options)[:2]


def side_by_side(run: Callable[[int], R], count: int) -> list[R]:
    """Independent runs on threads. BLAS's own threads would only fight them over these thin matrices."""
    with _blas().limit(limits=1, user_api="blas"):
        return map_threads(run, range(count))


def relative_error(shares: csr_array, people: Singles, towers: Singles) -> float:
    """‖W − U T‖ ÷ ‖W‖, without forming U T."""
    u, t = people.astype(float), towers.astype(float)
    whole = np.square(shares.data, dtype=float).sum()
    left = whole - 2 * np.einsum("ij,ij", shares @ towers.T, u) + np.einsum("ij,ij", u.T @ u, t @ t.T)
    return float(np.sqrt(max(left, 0) / whole))


def _one_start(shares: csr_array, params: FactorParams, start: int) -> tuple[float, Singles, Singles]:
    """A large matrix is fitted on a sample of its rows, which all its rows then need only polish."""
    rank, rng = params.rank, np.random.default_rng([params.seed, start])
    sample, seed = max(SAMPLE_A_RANK * rank, LEAST_SAMPLE), int(rng.integers(2**32))
    if shares.shape[0] <= 1.5 * sample:
        people, towers = descend(shares, rank, init=("nndsvda", "random")[start], random_state=seed)
    else:
        rows = np.sort(rng.choice(shares.shape[0], sample, replace=False))
        _, towers = descend(shares[rows], rank, init="nndsvda", tol=3e-3, max_iter=40, random_state=seed)
        people = np.maximum(shares @ (towers.T @ np.linalg.pinv(towers @ towers.T)), 0)
        people, towers = descend(shares, rank, people, towers, init="custom", max_iter=POLISH_ITERATIONS)
    return relative_error(shares, people, towers), people, towers


def highest_rank(matrix: Matrix) -> int:
    return min(*matrix.fitted.shape, int(np.count_nonzero(matrix.tower_people)))


def check_rank(matrix: Matrix, rank: int) -> None:
    during = "" if matrix.params.period == "all" else f" in the period “{matrix.params.period}”"
    if not len(matrix.people):
        gone = "; ".join(f"{count:,} {fate}" for fate, count in matrix.dropped.items() if count)
        raise MobilensError(
            f"No waypoint is left{during}, so there is nothing to factorise. Left out: {gone}."
            if gone
            else "No trip passes the filters, so there is nothing to factorise. Check the time zone, the "
            "hours and dates, and the fewest records a person."
            if matrix.is_given
            else f"No within-trip event was found{during}, so there is nothing to factorise. Check the time "
            "zone, the hours and dates, and whether events come often enough to catch people on their way."
        )
    if rank > highest_rank(matrix):
        raise MobilensError(
            f"Rank {rank} is too high for this log, whose waypoints{during} come from "
            f"{people_counted(len(matrix.people))} "
            f"at {counted(int(np.count_nonzero(matrix.tower_people)), matrix.unit)}. The highest is "
            f"{highest_rank(matrix)}."
        )


def factorise(matrix: Matrix, params: FactorParams | None = None) -> Factors:
    """The better of two starts."""
    params = params or FactorParams()
    check_rank(matrix, params.rank)
    starts = side_by_side(lambda start: _one_start(matrix.fitted, params, start), 2)
    error, people, towers = min(starts, key=lambda start: start[0])
    if matrix.params.weighting == "balanced":
        people, towers = as_shares(matrix, people, towers)
    scale = towers.sum(axis=1, dtype=float)
    memberships = people * scale.astype(np.float32)
    led = np.bincount(main_mobilicity(memberships) + 1, minlength=params.rank + 1)[1:]
    order = np.lexsort((-memberships.sum(axis=0), -led))
    return Factors(
        params=params,
        matrix_params=matrix.params,
        weights=(towers / np.where(scale > 0, scale, 1)[:, None])[order],
        memberships=np.ascontiguousarray(memberships[:, order]),
        relative_error=error,
    )


def singular_vectors(matrix: Matrix, params: FactorParams) -> Floats:
    """The tower side of a truncated SVD of the same matrix, at the same rank (the paper's Figure 10)."""
    from sklearn.utils.extmath import randomized_svd

    check_rank(matrix, params.rank)
    vectors = randomized_svd(matrix.fitted.T, params.rank, n_iter=7, random_state=params.seed)[0]
    return (vectors if matrix.nodes is None else matrix.nodes @ vectors).T.astype(float)
