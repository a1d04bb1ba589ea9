"""The exact running median of a growing group.

A small group is kept sorted, by an insertion with no branch. A long one becomes two heaps, so that
a day at one fix a second costs n log n. `halves` has two rows: while the group is small they take
turns to hold it; later row 0 is the lower half, negated, and row 1 the upper half.
"""

from typing import Any

from numpy import float32, uint64

from ..compute.compiled import vector_kernel, vector_step

Array = Any

SORTED_UP_TO = 1024  # even
BEYOND = float32(1e30)


@vector_step
def add_value(halves: Array, count: int, value: Array) -> Array:
    """Add to a group of `count` values, and return its new median."""
    if count >= SORTED_UP_TO:
        return _add_to_heaps(halves, count, value)
    old, new = count & 1, 1 - (count & 1)
    halves[old, 0], halves[old, count + 1] = -BEYOND, BEYOND
    for index in range(count + 1):
        halves[new, index + 1] = max(halves[old, index], min(halves[old, index + 1], value))
    return (halves[new, uint64(count // 2 + 1)] + halves[new, uint64((count + 1) // 2 + 1)]) * float32(0.5)


@vector_kernel
def _add_to_heaps(halves: Array, count: int, value: Array) -> Array:
    size = count // 2
    if count == SORTED_UP_TO:  # an ascending run is already a heap
        ordered = halves[0, 1 : count + 1].copy()
        for index in range(size):
            halves[0, index], halves[1, index] = -ordered[size - 1 - index], ordered[size + index]
    # The value passes through one half, and what comes out joins the other.
    odd = count & 1
    through, into = 1 - odd, odd
    _push(halves, into, size, -_push_pop(halves, through, size + odd, -value if odd else value))
    return (halves[1, 0] - halves[0, 0]) * float32(0.5) if odd else -halves[0, 0]


@vector_step
def _push(heaps: Array, row: int, size: int, value: Array) -> None:
    at = size
    while at > 0 and heaps[row, (at - 1) // 2] > value:
        heaps[row, at] = heaps[row, (at - 1) // 2]
        at = (at - 1) // 2
    heaps[row, at] = value


@vector_step
def _push_pop(heaps: Array, row: int, size: int, value: Array) -> Array:
    least, at = min(value, heaps[row, 0]), 0
    if least < value:
        while 2 * at + 1 < size:
            child = 2 * at + 1
            child += child + 1 < size and heaps[row, child + 1] < heaps[row, child]
            if heaps[row, child] >= value:
                break
            heaps[row, at], at = heaps[row, child], child
        heaps[row, at] = value
    return least
