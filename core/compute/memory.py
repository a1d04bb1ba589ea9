"""How much memory a result holds, and giving back what is no longer held."""

import ctypes
import gc
import sys
from contextlib import suppress
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import shapely

BYTES_A_POINT, BYTES_A_SHAPE = 24, 120
M_MMAP_THRESHOLD = -3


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


def return_freed_arrays() -> None:
    """From now on. By default each thread keeps what it frees, which outgrows all of a server's results."""
    pa.set_memory_pool(pa.system_memory_pool())
    _ask_glibc("mallopt", M_MMAP_THRESHOLD, 4 * 2**20)


def release_freed() -> None:
    gc.collect()  # a page's finished script is a cycle that holds all it drew
    pa.default_memory_pool().release_unused()
    _ask_glibc("malloc_trim", 0)


def _ask_glibc(function: str, *arguments: int) -> None:
    with suppress(AttributeError, OSError, TypeError):  # other systems' allocators need no asking
        getattr(ctypes.CDLL(None), function)(*arguments)
