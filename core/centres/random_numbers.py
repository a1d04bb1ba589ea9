"""Random numbers for kernels, with no state: a draw is a function of its key and its number."""

import numpy as np

from ..compute.compiled import kernel


@kernel
def subkey(key: int, number: int) -> int:
    """An independent key for each number (the SplitMix64 mixer)."""
    bits = np.uint64(key) + np.uint64(number + 1) * np.uint64(0x9E3779B97F4A7C15)
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return np.int64((bits ^ (bits >> np.uint64(31))) >> np.uint64(1))  # type: ignore[return-value]


@kernel
def uniform(key: int, number: int) -> float:
    """Uniform on [0, 1)."""
    return (subkey(key, number) >> 10) / 2.0**53
