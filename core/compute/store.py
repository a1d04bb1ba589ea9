"""The one place where results are held. Any thread may use it, and any result may be dropped."""

import threading
import time
from collections import Counter
from collections.abc import Callable, Hashable
from dataclasses import dataclass, field
from typing import Any, TypeVar

from .memory import blocks_of, release_freed, size_of
from .parallel import Progress, unwatched
from .recipe import Recipe

T = TypeVar("T")

LIMIT_BYTES = 450_000_000
ENTRY_BYTES = 2_000
"""What a key and the small objects round a result come to."""
GIVEN_SECONDS = 60.0
"""The worth of a result that was not computed here, such as one from a project file."""


@dataclass
class _Entry:
    key: Hashable
    function: Callable[..., Any]
    value: Any
    seconds: float
    worth: float = 0
    own_bytes: int = 0
    """What it added to the store."""
    blocks: dict[int, Any] = field(default_factory=dict)


class Store:
    """Results by recipe, within `limit` bytes; only the newest and what it was made from may exceed that.

    The one to drop is the cheapest to make again, so that an afternoon of figures does not push out a
    cohort that took minutes. Each drop raises the floor on which used results stand, so unused ones age.
    """

    def __init__(self, limit: int = LIMIT_BYTES) -> None:
        self.limit = limit
        self.on_result: Callable[[Any], None] = lambda _: None
        self._lock = threading.Condition()
        self._entries: dict[Hashable, _Entry] = {}
        self._making: set[Hashable] = set()
        self._used: set[Hashable] = set()
        self._holders: Counter[int] = Counter()
        self._sizes: dict[int, int] = {}
        self._block_bytes, self._floor = 0, 0.0

    @property
    def bytes(self) -> int:
        return self._block_bytes + ENTRY_BYTES * len(self._entries)

    def get(self, recipe: Recipe[T], progress: Progress = unwatched) -> T:
        """The result, computed unless it is held. Of two threads that want it, one computes."""
        while True:
            with self._lock:
                if entry := self._use(recipe.key):
                    return entry.value
                if recipe.key not in self._making:
                    self._making.add(recipe.key)
                    break
                self._lock.wait(0.1)
            progress(0)
        try:
            return self._make(recipe, progress)
        finally:
            with self._lock:
                self._making.remove(recipe.key)
                self._lock.notify_all()

    def peek(self, recipe: Recipe[T]) -> T | None:
        """The result if it is held."""
        with self._lock:
            entry = self._use(recipe.key)
        return entry.value if entry else None

    def put(self, recipe: Recipe[T], value: T, seconds: float = GIVEN_SECONDS) -> None:
        with self._lock:
            if recipe.key in self._entries:
                return
            # Results grow as their cached properties are read.
            for key in self._used & self._entries.keys():
                self._hold(self._entries[key], blocks_of((key, self._entries[key].value)))
            self._used.clear()
            entry = self._entries[recipe.key] = _Entry(recipe.key, recipe.function, value, seconds)
            self._use(recipe.key)
            before = self._block_bytes
            self._hold(entry, blocks_of((recipe.key, value)))
            entry.own_bytes = self._block_bytes - before
            if self.bytes > self.limit:
                self._shrink(recipe.keys())
        if self._is_large(entry):
            release_freed()
        self.on_result(value)

    def values(self) -> list[Any]:
        with self._lock:
            return [entry.value for entry in self._entries.values()]

    def clear(self) -> None:
        with self._lock:
            for key in list(self._entries):
                self._drop(key)

    def _make(self, recipe: Recipe[T], progress: Progress) -> T:
        def made(argument: Any) -> Any:
            return self.get(argument, progress) if isinstance(argument, Recipe) else argument

        arguments = [made(each) for each in recipe.arguments]
        options = {name: made(each) for name, each in recipe.options.items()}
        if recipe.reports_progress:
            options["progress"] = progress
        self._make_room(recipe)
        started = time.perf_counter()
        value = recipe.function(*arguments, **options)
        self.put(recipe, value, time.perf_counter() - started)
        return value

    def _make_room(self, recipe: Recipe[Any]) -> None:
        """Before a result of a kind that fills much of the store, drop the last one and all that holds it."""
        with self._lock:
            marks = {
                max(each.blocks, key=self._sizes.__getitem__)
                for each in self._entries.values()
                if each.function is recipe.function and self._is_large(each)
            }
            needed = recipe.keys()
            for key in [
                key for key, each in self._entries.items() if marks & each.blocks.keys() and key not in needed
            ]:
                self._drop(key)
        if marks:
            release_freed()

    def _is_large(self, entry: _Entry) -> bool:
        return entry.own_bytes > self.limit / 3

    def _use(self, key: Hashable) -> _Entry | None:
        if entry := self._entries.get(key):
            entry.worth = self._floor + entry.seconds
            self._used.add(entry.key)
        return entry

    def _shrink(self, needed: set[Hashable]) -> None:
        for entry in sorted(self._entries.values(), key=lambda each: each.worth):
            if self.bytes > self.limit and entry.key not in needed:
                self._floor = max(self._floor, entry.worth)
                self._drop(entry.key)

    def _drop(self, key: Hashable) -> None:
        self._used.discard(key)
        self._hold(self._entries.pop(key), {})

    def _hold(self, entry: _Entry, blocks: dict[int, Any]) -> None:
        """A block counts once, for as long as any entry holds it."""
        for identity in blocks.keys() - entry.blocks.keys():
            self._holders[identity] += 1
            if identity not in self._sizes:
                self._sizes[identity] = size_of(blocks[identity])
                self._block_bytes += self._sizes[identity]
        for identity in entry.blocks.keys() - blocks.keys():
            self._holders[identity] -= 1
            if not self._holders[identity]:
                del self._holders[identity]
                self._block_bytes -= self._sizes.pop(identity)
        entry.blocks = blocks
