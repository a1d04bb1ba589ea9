"""Rows in order of person and time, whatever order they came in."""

import numpy as np

from ...data.geo import Ints


def sorted_rows(
    person: np.ndarray, time: Ints, others: list[np.ndarray], keep_repeats: bool = False
) -> tuple[Ints | None, Ints]:
    """The order of the rows without exact repeats, or None if they are in it already; and the repeats.

    Person, a coarse time and the row's number are packed in one integer, because NumPy sorts plain
    integers several times faster than it finds an order. Only rows that tie are then compared in full.
    """
    same = person[1:] == person[:-1]
    if (person[1:] >= person[:-1]).all() and (~same | (time[1:] > time[:-1])).all():
        return None, np.empty(0, np.int64)
    since = time - time.min()
    row_bits = len(time).bit_length()
    time_bits = max(63 - row_bits - int(person.max()).bit_length(), 0)
    keys = person.astype(np.int64) << time_bits
    keys |= since >> max(int(since.max()).bit_length() - time_bits, 0)
    keys <<= row_bits
    keys |= np.arange(len(time))
    keys.sort()
    order = keys & ((1 << row_bits) - 1)
    keys >>= row_bits
    tie = keys[1:] == keys[:-1]
    tied = np.flatnonzero(np.append(tie, False) | np.append(False, tie))
    rows = order[tied]
    rows = order[tied] = rows[np.lexsort([each[rows] for each in (*reversed(others), time, person)])]
    if keep_repeats:
        return order, order[:0]
    repeats = tied[1:][
        np.logical_and.reduce([each[rows[1:]] == each[rows[:-1]] for each in (person, time, *others)])
    ]
    return np.delete(order, repeats), order[repeats]
