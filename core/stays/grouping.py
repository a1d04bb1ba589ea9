"""Which of a person's records are one place."""

import numpy as np

from ..compute.compiled import kernel
from ..data.geo import EARTH_KM, Floats, Ints
from ..errors import MobilensError

CELL_BITS = 21


@kernel
def connected_groups(vectors: Floats, offsets: Ints, radius_m: int) -> Ints:
    """For each row, the first row of its group: one person's rows linked by steps of at most `radius_m`.

    Rows fall into cubes small enough that all in one are linked, so the work grows with the number
    of cubes and not with the square of the visits to a home.
    """
    reach = radius_m / 1000 / EARTH_KM
    roots, keys = np.arange(len(vectors)), np.zeros(len(vectors), np.int64)
    for row in range(len(vectors)):
        for axis in range(3):
            keys[row] = keys[row] << CELL_BITS | int((vectors[row, axis] + 1) * np.sqrt(3) / reach) + 2
    for person in range(len(offsets) - 1):
        order = np.argsort(keys[offsets[person] : offsets[person + 1]])
        cubes = np.empty(len(order), np.int64)
        for at in range(len(order)):
            order[at] += offsets[person]
            cubes[at] = keys[order[at]]
        first = 0
        while first < len(order):
            end = first + 1
            while end < len(order) and cubes[end] == cubes[first]:
                _join(roots, order[first], order[end])
                end += 1
            _link_neighbours(vectors, roots, order, cubes, first, end, reach)
            first = end
    for row in range(len(roots)):
        roots[row] = _root(roots, row)
    return roots


@kernel
def _link_neighbours(
    vectors: Floats, roots: Ints, order: Ints, cubes: Ints, first: int, end: int, reach: float
) -> None:
    """Link one cube to the later cubes within two steps of it."""
    other = end
    for column in range(2, 15):
        middle = cubes[first] + ((column // 5 << CELL_BITS) + column % 5 - 2 << CELL_BITS)
        high = len(cubes)
        while other < high:  # bisect to the column's first cube
            probe = (other + high) // 2
            other, high = (probe + 1, high) if cubes[probe] < middle - 2 else (other, probe)
        while other < len(cubes) and cubes[other] <= middle + 2:
            far = order[other]
            if _root(roots, far) != _root(roots, order[first]):
                for at in range(first, end):
                    near, apart = order[at], 0.0
                    for axis in range(3):
                        apart += (vectors[near, axis] - vectors[far, axis]) ** 2
                    if apart <= reach * reach:
                        _join(roots, near, far)
                        break
            other += 1


@kernel
def _root(roots: Ints, row: int) -> int:
    while roots[row] != row:
        roots[row] = roots[roots[row]]
        row = roots[row]
    return row


@kernel
def _join(roots: Ints, one: int, other: int) -> None:
    one, other = _root(roots, one), _root(roots, other)
    roots[max(one, other)] = min(one, other)


def split_by_infomap(vectors: Floats, groups: Ints, radius_m: int) -> Ints:
    """Split each connected group into Infomap's modules, as Infostop's second stage does."""
    try:
        from infomap import Infomap
    except ImportError as error:
        raise MobilensError(
            'Infomap places need an extra, which is GPL-licensed: pip install ".[infomap]"'
        ) from error
    from scipy.spatial import KDTree

    split, order = groups.copy(), np.argsort(groups, kind="stable")
    for rows in np.split(order, np.flatnonzero(np.diff(groups[order])) + 1):
        spots, which = np.unique(vectors[rows], axis=0, return_inverse=True)
        if len(spots) < 4:
            continue
        pairs = KDTree(spots).query_pairs(radius_m / 1000 / EARTH_KM * (1 + 1e-9), output_type="ndarray")
        network = Infomap(two_level=True, silent=True, seed=1)
        network.add_links(pairs.tolist())
        modules = network.run().modules()
        labels = np.array([modules[spot] for spot in range(len(spots))])[which]
        _, first, module = np.unique(labels, return_index=True, return_inverse=True)
        split[rows] = rows[first][module]
    return split
