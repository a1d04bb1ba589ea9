"""Hashes of ids, read straight from Arrow's buffers."""

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from ..compiled import kernel

Codes = NDArray[np.int32]


def _buffers(cells: pa.Array) -> tuple[np.ndarray, np.ndarray]:
    _, offsets, letters = cells.buffers()
    views = (
        np.frombuffer(offsets, np.int32)[cells.offset :][: len(cells) + 1],
        np.frombuffer(letters, np.uint8),
    )
    for view in views:  # Numba compiles apart for arrays that can be written
        view.flags.writeable = False
    return views


def hashes(cells: pa.Array) -> Codes:
    """FNV-1a of each string: the same in every process, which Python's own hash is not."""
    found = np.empty(len(cells), np.int32)
    _hash(*_buffers(cells), found)
    return found


@kernel
def _hash(offsets: np.ndarray, letters: np.ndarray, found: Codes) -> None:
    for row in range(len(found)):
        value = 2166136261
        for at in range(np.uint32(offsets[row]), np.uint32(offsets[row + 1])):
            value = (value ^ letters[at]) * 16777619
        found[row] = (value ^ (value >> 29)) & 0x7FFFFFFF


def dictionary_encode(cells: pa.Array) -> pa.Array:
    """As Arrow's, for strings with no nulls, but several times faster where ids come in random order.

    Rows are grouped by hash alone, which keeps the table small enough for the processor's cache. The
    groups are then checked against the text, and Arrow encodes the few rows whose hashes collided.
    """
    codes, firsts = np.empty(len(cells), np.int32), np.empty(len(cells), np.int32)
    found, size = hashes(cells), 1 << 12
    while (count := _group(found, np.full((size, 2), -1, np.int32), codes, firsts)) < 0:
        size *= 8
    names = cells.take(firsts[:count])
    wrong = np.flatnonzero(pc.not_equal(names.take(codes), cells).to_numpy(zero_copy_only=False))
    collided = cells.take(wrong).dictionary_encode()
    codes[wrong] = count + collided.indices.to_numpy()
    return pa.DictionaryArray.from_arrays(codes, pa.concat_arrays([names, collided.dictionary]), safe=False)


@kernel
def _group(found: Codes, table: Codes, codes: Codes, firsts: Codes) -> int:
    """Number the distinct hashes in an open table. Returns how many there are, or -1 once it is half full."""
    mask, count = len(table) - 1, 0
    for row in range(len(found)):
        slot = found[row] & mask
        while table[slot, 0] != found[row] and table[slot, 0] >= 0:
            slot = (slot + 1) & mask
        if table[slot, 0] < 0:
            if 2 * count > mask:
                return -1
            table[slot, 0], table[slot, 1], firsts[count] = found[row], count, row
            count += 1
        codes[row] = table[slot, 1]
    return count
