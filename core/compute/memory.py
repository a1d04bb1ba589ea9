"""How much memory a result holds."""

import sys
from typing import Any

import numpy as np
import pandas as pd
import shapely

BYTES_A_POINT, BYTES_A_SHAPE = 24, 120


def blocks_of(value: Any) -> dict[int, Any]:
    """The arrays, tables, shapes and texts that a value reaches, by identity: results share many."""
    blocks, seen, waiting = {}, set(), [value]
    while waiting:
        if id(each := waiting.pop()) in seen or callable(each):
            continue
        seen.add(id(each))
        if isinstance(
            each, np.ndarray | pd.DataFrame | pd.Series | pd.Index | shapely.Geometry | str | bytes
        ):
            blocks[id(each)] = each
        elif isinstance(each, list | tuple):
            waiting += each
        elif isinstance(each, dict):
            waiting += list(each.values())
        elif hasattr(each, "__dict__"):
            waiting += list(vars(each).values())
    return blocks


def size_of(block: Any) -> int:
    if isinstance(block, pd.DataFrame):
        return sum(size_of(column) for _, column in block.items())
    if isinstance(block, str | bytes):
        return sys.getsizeof(block)
    if isinstance(block, shapely.Geometry) or block.dtype.name in ("geometry", "object"):
        objects = np.asarray(block, object).ravel()
        points = shapely.get_num_coordinates(objects[shapely.is_geometry(objects)]).sum()
        return int(BYTES_A_POINT * points + BYTES_A_SHAPE * len(objects))
    return int(block.nbytes)
