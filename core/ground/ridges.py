"""Bands of busy cells, worn down to their crests. Only the cells given are held, so any extent will do."""

import numpy as np
from numpy.typing import NDArray

from ..data.geo import Floats, Ints
from .steps import ROW

AROUND = np.array([(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)])
"""A cell's neighbours, anticlockwise from the east. The even ones share a side with it."""
VALLEY = 0.75
"""A cell with less than this share of the people on both sides of it lies between two streets."""


def _removable() -> NDArray[np.bool_]:
    """For each pattern of neighbours: whether the cell can go without cutting, holing or shortening."""
    there = (np.arange(256)[:, None] >> np.arange(8) & 1).astype(bool)
    runs = (~there & (np.roll(there, -1, axis=1) | np.roll(there, -2, axis=1)))[:, ::2].sum(axis=1)
    return (runs == 1) & (there.sum(axis=1) > 1)


def find(cells: Ints, wanted: Ints) -> Ints:
    """Where each wanted cell is among the sorted `cells`, or -1."""
    at = np.searchsorted(cells, wanted)
    return np.where(np.append(cells, -1)[at] == wanted, at, -1)


def neighbours(cells: Ints) -> Ints:
    """Eight rows, in the order of `AROUND`."""
    return find(cells, cells + (AROUND @ [1, ROW])[:, None])


def crests(cells: Ints, people: Ints, around: Ints) -> NDArray[np.bool_]:
    """Which cells are left when the quietest go first, until lines are one cell wide."""
    beside = np.append(people, 0)[around]
    height: Floats = people + beside[::2].sum(axis=0) / 4
    share = height / np.maximum(np.append(height, 0)[around].max(axis=0), height)
    valley = (people < VALLEY * np.minimum(beside[:4], beside[4:])).sum(axis=0) >= 2
    left = np.append(~valley, False)
    removable, bits = _removable(), 1 << np.arange(8, dtype=np.uint8)
    # Cells in the same quarter of a chequer of four do not touch, so they can go at once.
    quarter = cells % 2 + cells // ROW % 2 * 2
    for most in (0.6, 0.75, 0.85, 0.93, 0.99, 1):
        turns = [np.flatnonzero(left[:-1] & (share <= most) & (quarter == each)) for each in range(4)]
        before = -1
        while before != (before := sum(map(len, turns))):
            for number, turn in enumerate(turns):
                gone = removable[bits @ left[around[:, turn]]]
                left[turn[gone]] = False
                turns[number] = turn[~gone]
    return left[:-1]
