"""From factors of balanced rows back to shares of travel at the user's own towers."""

import numpy as np
from numpy.typing import NDArray

from ..compute.compiled import vector_kernel
from .balance import pooled
from .matrix import Matrix

Singles = NDArray[np.float32]
TINY = np.float32(1e-30)
SHARPENING_ROUNDS = 5
"""Where single cells have data enough, more rounds undo the blur of their pool."""


@vector_kernel
def _attribute(
    starts: NDArray[np.int32], towers: NDArray[np.int32], waypoints: Singles, mixes: Singles, shapes: Singles
) -> tuple[Singles, Singles]:
    """Each person's waypoints and each tower's, shared out by how likely each mobilicity makes them."""
    by_person, by_tower, rank = np.zeros_like(mixes), np.zeros_like(shapes), mixes.shape[1]
    for person in range(len(mixes)):
        for entry in range(starts[person], starts[person + 1]):
            tower, total = towers[entry], TINY
            for each in range(rank):
                total += mixes[person, each] * shapes[tower, each]
            scale = waypoints[entry] / total
            for each in range(rank):
                part = scale * (mixes[person, each] * shapes[tower, each])
                by_person[person, each] += part
                by_tower[tower, each] += part
    return by_person, by_tower


def _shares(values: Singles, axis: int) -> Singles:
    return np.ascontiguousarray(values / (values.sum(axis=axis, keepdims=True) + TINY))


def as_shares(matrix: Matrix, people: Singles, nodes: Singles) -> tuple[Singles, Singles]:
    """U and T such that U T is near the shares, as the paper's are.

    A person's row of U is scaled to fit their travel, so it adds up to about 1 if the mobilicities
    describe them, and to little if they travel elsewhere.
    """
    shares, pool = matrix.shares, matrix.nodes
    shapes = _shares((nodes.T if pool is None else pool @ nodes.T) ** 2, 0)
    mixes = _shares((people * np.linalg.norm(nodes, axis=1)) ** 2, 1)
    waypoints = shares.data * matrix.counts.astype(np.float32).repeat(np.diff(shares.indptr))
    for _ in range(1 if pool is None or matrix.is_pooled else SHARPENING_ROUNDS):
        by_person, by_tower = _attribute(shares.indptr, shares.indices, waypoints, mixes, shapes)
        mixes, shapes = _shares(by_person, 1), _shares(by_tower, 0)
    laid = pooled(shapes.T, pool)
    overlap = shares @ (laid.T if pool is None else pool @ laid.T)
    scale = np.einsum("ij,ij->i", mixes, overlap) / (
        np.einsum("ij,ij->i", mixes @ (laid @ laid.T), mixes) + TINY
    )
    return mixes * scale[:, None], shapes.T
