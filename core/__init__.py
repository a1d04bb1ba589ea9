"""The analysis core of Mobilens. The names here are its public interface; docs/python.md shows them at work.

They load on first use, so that a command does not wait for libraries that it never calls.
"""

from importlib import import_module
from typing import Any

_PUBLIC = {
    "errors": ["MobilensError"],
    "data.dataset": ["Dataset"],
    "ingest": ["read", "read_table"],
    "stays": ["Filters", "PlaceParams", "StayParams", "find_places"],
    "centres": ["CentreParams", "Settings", "activity_space", "fit_cohort"],
    "centres.study": ["CentresStudy"],
    "mobilicities.params": ["FactorParams", "GridParams", "MatrixParams", "TripParams"],
    "mobilicities.study": ["MobilicitiesStudy"],
    "workshop.project": ["Project"],
    "workshop.archive": ["open_project", "save_project"],
    "workshop.exports": ["project_tables"],
    "workshop.report": ["report_html"],
}
_HOME = {name: module for module, names in _PUBLIC.items() for name in names}

__all__ = sorted(_HOME)


def __getattr__(name: str) -> Any:
    if name not in _HOME:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f".{_HOME[name]}", __name__), name)


def __dir__() -> list[str]:
    return __all__
