"""Results that are kept for just as long as the object that they were made from."""

from collections.abc import Callable
from functools import wraps
from typing import TypeVar
from weakref import WeakKeyDictionary

A = TypeVar("A")
T = TypeVar("T")


def once_for_each(function: Callable[[A], T]) -> Callable[[A], T]:
    """For an argument that never changes. The result must not refer to it, or neither is ever freed."""
    results: WeakKeyDictionary[A, T] = WeakKeyDictionary()

    @wraps(function)
    def remembered(argument: A) -> T:
        if argument not in results:
            results[argument] = function(argument)
        return results[argument]

    return remembered
