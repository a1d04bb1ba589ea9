"""The one way that loops are compiled."""

from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast
from zlib import crc32

import numba

F = TypeVar("F", bound=Callable[..., Any])


@cache
def _digest(folder: Path) -> str:
    sources = (path.read_bytes() for path in sorted(folder.glob("*.py")))
    return f"{crc32(b''.join(source for source in sources if b'compiled import' in source)):08x}"


def _compiler(**options: Any) -> Callable[[F], F]:
    def compile_function(function: F) -> F:
        # Numba names its cache after the function, and misses two things that make a cache wrong: the
        # name that its package was imported under, and the kernels that it calls in neighbouring files.
        top, folder = function.__module__.partition(".")[0], Path(function.__code__.co_filename).parent
        function.__qualname__ = f"{top}_{_digest(folder)}.{function.__qualname__}"
        # Threads come from `parallel.py`: Numba's own `parallel=True` aborts when two visitors compute.
        compiled = numba.njit(nogil=True, error_model="numpy", **options)(function)
        with suppress(RuntimeError):  # nowhere writable: compile at every start instead
            compiled.enable_caching()
        return cast(F, compiled)

    return compile_function


def kernel(function: F) -> F:
    """Compile with Numba, cached on disk and free of the GIL."""
    return _compiler(fastmath=False)(function)


def vector_kernel(function: F) -> F:
    """As `kernel`, but sums may be reordered so that loops use SIMD. No NaN or infinity may arrive.

    Call it from Python only, where it sums: each kernel that called it would get a copy in its own
    order, and results would differ in the last digit between processes.
    """
    return _compiler(fastmath=True)(function)


def vector_step(function: F) -> F:
    """A piece of a `vector_kernel`, merged into it because a call would cost more than its work."""
    return _compiler(fastmath=True, inline="always")(function)
