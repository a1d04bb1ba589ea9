"""Settings as frozen dataclasses: each default, range and explanation is written once, on its field.

The page's controls, the command's options and the reference in the docs are all drawn from them.
"""

from dataclasses import Field, dataclass, field, fields, replace
from inspect import cleandoc
from numbers import Integral, Real
from typing import Any, Self, TypeVar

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
    published: Any = None
    """The paper's value, where the default departs from it."""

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
    """Declare a field of a `Params` class. `bounds` are the other fields of `Spec`."""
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
            for name, each in (getattr(cls, "__dataclass_fields__", {}) | dict(vars(cls))).items()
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

    @classmethod
    def departures(cls, *, published: bool) -> dict[str, Any]:
        """The settings in which Mobilens departs from the papers: at their values, or at its own."""
        specs = {name: spec for name, spec in cls.specs().items() if spec.published is not None}
        return {name: spec.published if published else spec.default for name, spec in specs.items()}

    def as_published(self, published: bool = True) -> Self:
        return replace(self, **self.departures(published=published))

    def departing_as(self, other: Self) -> Self:
        return replace(self, **{name: getattr(other, name) for name in self.departures(published=True)})

    def changes(self, but: tuple[str, ...] = ()) -> list[str]:
        """The settings that are not at their defaults, in words."""
        specs = {name: spec for name, spec in self.specs().items() if name not in but}
        return [
            f"{spec.label.lower()}: {getattr(self, name)}"
            for name, spec in specs.items()
            if getattr(self, name) != spec.default
        ]


@dataclass(frozen=True, kw_only=True)
class Groups:
    """Base of a method's settings: each field is a `Params`."""

    def as_published(self, published: bool = True) -> Self:
        """With every departure from the paper turned off, or with all of them on again."""
        return replace(self, **{name: group.as_published(published) for name, group in vars(self).items()})

    def departing_as(self, other: Self) -> Self:
        """With the other's values of the settings in which Mobilens departs from the paper."""
        return replace(
            self, **{name: group.departing_as(getattr(other, name)) for name, group in vars(self).items()}
        )

    def _method_departures(self) -> list[tuple[str, bool]]:
        """Each one's name, and whether it is off. The study area is a choice of data, and is told apart."""
        return [
            (name, getattr(group, name) == value)
            for group in vars(self).values()
            for name, value in group.departures(published=True).items()
            if name != "study_area"
        ]

    @property
    def is_published(self) -> bool:
        return all(off for _, off in self._method_departures())

    def changes(self, but: tuple[str, ...] = ()) -> list[str]:
        """What is not at its default, in words. The paper's values together are `as published`."""
        but += tuple(name for name, _ in self._method_departures()) * self.is_published
        changed = [each for group in vars(self).values() for each in group.changes(but)]
        return ["as published"] * self.is_published + changed
