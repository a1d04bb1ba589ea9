"""Fingerprints: equal for equal data, however it is cut into parts, and in every process."""

from hashlib import sha256

import numpy as np
import pandas as pd
from numpy import uint64
from numpy.typing import NDArray

from ..compute.compiled import kernel
from .columns import codes, microseconds, person_offsets
from .geo import Ints

Digests = NDArray[uint64]


@kernel
def _fold(values: Digests, offsets: Ints, digests: Digests) -> None:
    for person in range(len(digests)):
        digest = digests[person]
        for row in range(offsets[person], offsets[person + 1]):
            digest = (digest ^ values[row]) * uint64(0x9E3779B97F4A7C15) + uint64(1)
            digest ^= digest >> uint64(32)
        digests[person] = digest


def roster_of(rows: pd.DataFrame) -> pd.DataFrame:
    """person, rows, digest: for each person, how many rows they have and a digest of every value in them."""
    offsets = person_offsets(rows)
    digests = np.zeros(len(offsets) - 1, uint64)
    for name in sorted(rows.columns.drop("person")):
        column = rows[name]
        if name == "tower":
            values = codes(column).astype(np.int64)
        elif name == "line":
            values = pd.util.hash_array(column.to_numpy(object, na_value=b""), categorize=False)
        else:
            values = microseconds(column) if column.dtype.kind == "M" else column.to_numpy(float)
        bits = np.ascontiguousarray(values).view(uint64)
        bits.flags.writeable = False  # so that Numba compiles one version
        _fold(bits, offsets, digests)
    return pd.DataFrame(
        {"person": rows["person"].cat.categories, "rows": np.diff(offsets), "digest": digests}
    )


def fingerprint_of(*pieces: str | pd.DataFrame | np.ndarray | None) -> str:
    digest = sha256()
    for piece in pieces:
        if isinstance(piece, pd.DataFrame):
            digest.update(repr(list(piece.columns)).encode())
            piece = pd.util.hash_pandas_object(piece, index=False, categorize=False).to_numpy()
        digest.update(piece.tobytes() if isinstance(piece, np.ndarray) else repr(piece).encode())
    return digest.hexdigest()[:32]
