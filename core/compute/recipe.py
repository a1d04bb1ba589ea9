"""How a result is made, which is also what it is known by."""

import inspect
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from functools import cache
from typing import Any, Generic, TypeVar

T = TypeVar("T", covariant=True)


class Fingerprinted(ABC):
    """Data that is known by its content, so that a key need not keep it in memory."""

    @property
    @abstractmethod
    def fingerprint(self) -> str: ...


class Recipe(Generic[T]):
    """A call of a pure function, not yet made. An argument that is a recipe stands for its result.

    The key is the call itself, so no result can outlive a change in anything that it was made from.
    """

    def __init__(self, function: Callable[..., T], *arguments: Hashable, **options: Hashable) -> None:
        if not inspect.isfunction(function) or "<" in function.__qualname__:
            raise TypeError(f"{function} could depend on more than its arguments; use a module's function.")
        self.function, self.arguments, self.options = function, arguments, options
        self.key: Hashable = (
            function,
            *map(_key, arguments),
            *sorted((n, _key(v)) for n, v in options.items()),
        )

    @property
    def reports_progress(self) -> bool:
        return _takes_progress(self.function)

    def keys(self) -> set[Hashable]:
        """Its own key, and those of all the results that it is made from."""
        inner = (
            each.keys() for each in (*self.arguments, *self.options.values()) if isinstance(each, Recipe)
        )
        return {self.key}.union(*inner)


def _key(argument: Hashable) -> Hashable:
    if isinstance(argument, Recipe):
        return argument.key
    return (Fingerprinted, argument.fingerprint) if isinstance(argument, Fingerprinted) else argument


@cache
def _takes_progress(function: Callable[..., Any]) -> bool:
    return "progress" in inspect.signature(function).parameters
