"""Settings as frozen dataclasses: each default, range and explanation is written once, on its field.

The page's controls, the command's options and the reference in the docs are all drawn from them.
"""

from dataclasses import Field, dataclass, field, fields
from inspect import cleandoc
from numbers import Integral, Real
from typing import Any, TypeVar

from .errors import MobilensError

T = TypeVar("T")


@dataclass(frozen=True)
class Spec:
    """How one setting is named, explained and bounded."""

    default: Any
    label: str
    help: str
    low: float | None = None
    high: float | None = None
    step: float | None = None
    choices: tuple[str, ...] = ()

    def check(self, value: Any) -> None:
        if self.choices and value not in self.choices:
            raise MobilensError(f"{self.label} must be one of {', '.join(self.choices)}, not {value!r}.")
        if self.low is None or self.high is None:
            return
        whole = isinstance(self.default, int)
        if not isinstance(value, Integral if whole else Real) or not self.low <= float(value) <= self.high:
            number = "a whole number" if whole else "a number"
            raise MobilensError(
                f"{self.label} must be {number} from {self.low:,} to {self.high:,}, not {value}."
            )


def setting(default: T, label: str, help: str, **bounds: Any) -> T:
    """Declare a field of a `Params` class. `bounds` are `low`, `high` and `step`, or `choices`."""
    return field(default=default, metadata={"spec": Spec(default, label, help, **bounds)})


def seed_setting() -> int:
    return setting(0, "Seed", "The same seed gives the same result.", low=0, high=2**32 - 1)


@dataclass(frozen=True, kw_only=True)
class Params:
    """Base of every group of settings; checks the ranges on creation."""

    def __init_subclass__(cls) -> None:
        """Put each setting's explanation in the docstring, for `help`."""
        specs = {
            name: each.metadata["spec"]
            for name, each in vars(cls).items()
            if isinstance(each, Field) and each.metadata
        }
        listed = "".join(f"\n    {name}: {spec.label}. {spec.help}" for name, spec in specs.items())
        cls.__doc__ = f"{cleandoc(cls.__doc__ or '')}\n\nArgs:{listed}"

    def __post_init__(self) -> None:
        for name, spec in self.specs().items():
            spec.check(getattr(self, name))

    @classmethod
    def specs(cls) -> dict[str, Spec]:
        return {each.name: each.metadata["spec"] for each in fields(cls) if "spec" in each.metadata}

    def changes(self, but: tuple[str, ...] = ()) -> list[str]:
        """The settings that are not at their defaults, in words."""
        specs = {name: spec for name, spec in self.specs().items() if name not in but}
        return [
            f"{spec.label.lower()}: {getattr(self, name)}"
            for name, spec in specs.items()
            if getattr(self, name) != spec.default
        ]
