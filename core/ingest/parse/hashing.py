"""Ids hashed and compared eight bytes at a time, straight from Arrow's buffers."""

import numpy as np
import pyarrow as pa
from numpy import uint64
from numpy.typing import NDArray

from ...compute.compiled import kernel, vector_step

Codes = NDArray[np.int32]
Words = NDArray[uint64]


def _buffers(cells: pa.Array) -> tuple[Codes, Words]:
    """Each string's offsets, and for each offset the eight bytes before it as one word."""
    _, offsets, letters = cells.buffers()
    edges = np.frombuffer(offsets, np.int32)[cells.offset :][: len(cells) + 1].copy()
    padded = np.concatenate([np.zeros(8, np.uint8), np.frombuffer(letters, np.uint8)])
    return edges, np.ndarray(len(padded) - 7, "<u8", padded, strides=(1,))


@vector_step
def _word(words: Words, start: int, end: int) -> uint64:
    """The last eight bytes from `start` to `end`, or all of them if there are fewer."""
    return words[uint64(end)] >> uint64(64 - 8 * min(end - start, 8))


def hashes(cells: pa.Array) -> Codes:
    """A hash of each string that is the same in every process, which Python's own is not."""
    return _hashes(*_buffers(cells))


@kernel
def _hashes(edges: Codes, words: Words) -> Codes:
    found = np.empty(len(edges) - 1, np.int32)
    for row in range(len(found)):
        value = uint64(edges[row + 1] - edges[row])
        for end in range(edges[row + 1], edges[row], -8):
            value = (value ^ _word(words, edges[row], end)) * uint64(0x9E3779B97F4A7C15)
            value ^= value >> uint64(32)
        found[row] = value * uint64(0xBF58476D1CE4E5B9) >> uint64(33)
    return found


def dictionary_encode(cells: pa.Array) -> pa.Array:
    """As Arrow's, for strings with no nulls, but several times faster where ids come in random order.

    Rows are grouped by hash alone, which keeps the table small enough for the processor's cache. The
    groups are then checked against the text, and Arrow encodes the few rows whose hashes collided.
    """
    codes, firsts = np.empty(len(cells), np.int32), np.empty(len(cells), np.int32)
    text = _buffers(cells)
    found, size = _hashes(*text), 1 << 12
    while (count := _group(found, np.full((size, 2), -1, np.int32), codes, firsts)) < 0:
        size *= 8
    names = cells.take(firsts[:count])
    wrong = np.flatnonzero(_differ(*text, *_buffers(names), codes))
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


@kernel
def _differ(
    edges: Codes, words: Words, name_edges: Codes, name_words: Words, codes: Codes
) -> NDArray[np.bool_]:
    """Which rows are not the name that their code stands for."""
    differs = np.empty(len(codes), np.bool_)
    for row in range(len(codes)):
        start, other = edges[row], name_edges[uint64(codes[row])]
        length = edges[row + 1] - start
        unlike = uint64(length != name_edges[uint64(codes[row] + 1)] - other)
        for end in range(0 if unlike else length, 0, -8):
            unlike |= _word(words, start, start + end) ^ _word(name_words, other, other + end)
        differs[row] = unlike != 0
    return differs
