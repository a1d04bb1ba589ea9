"""What a view returns: a map or a chart, described once and drawn on pages, slides and reports.

Every row of a figure says in `people` how many distinct people stand behind it, or `NOBODY` for
what is not personal, such as a street or a reference line. That is what lets a report hide small
groups. A figure of one individual names them in `person` and nowhere else: no id belongs in a
title, text alternative, legend or tooltip, except in a row whose `people` is 1.
"""

import json
from dataclasses import dataclass, field
from typing import Any, Literal

import geopandas as gpd
import pandas as pd

from ..errors import MobilensError

NOBODY = -1

Mark = Literal["points", "rings", "lines", "areas", "labels"]
Bounds = tuple[float, float, float, float]
"""West, south, east, north. East exceeds 180 where a map crosses that meridian."""


@dataclass(frozen=True, eq=False)
class Layer:
    """Marks of one kind, made by the functions in `marks.py`.

    `rows` has geometry, people, colour, opacity, size (pixels), text (a tooltip, or the label
    itself) and key (handed to the page on a click).
    """

    name: str
    mark: Mark
    rows: gpd.GeoDataFrame


@dataclass(frozen=True)
class Key:
    """One entry of a map's legend."""

    label: str
    colour: str
    mark: Mark = "points"
    people: int = NOBODY


@dataclass(frozen=True)
class Ramp:
    """A colour scale in a map's legend."""

    label: str
    colours: tuple[str, ...]
    low: str
    high: str


@dataclass(frozen=True, eq=False, kw_only=True)
class Map:
    """Layers from bottom to top. Keep `bounds` the same when a slider moves, and pan and zoom stay."""

    title: str
    alt: str
    layers: tuple[Layer, ...]
    bounds: Bounds
    legend: tuple[Key, ...] = ()
    ramp: Ramp | None = None
    person: str | None = None
    located: bool = True
    """False where positions are relative, so that no base map, town or context layer applies."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Chart:
    """A Vega-Lite specification and the named tables that it draws."""

    title: str
    alt: str
    spec: str
    tables: dict[str, pd.DataFrame] = field(repr=False)
    person: str | None = None

    def __post_init__(self) -> None:
        json.loads(self.spec, object_hook=_refuse_links)
        if uncounted := [name for name, table in self.tables.items() if "people" not in table]:
            raise MobilensError(f"The chart's tables {uncounted} lack the column `people`.")


Figure = Map | Chart


def _refuse_links(node: dict[str, Any]) -> None:
    """A chart from someone's project file must not make a browser fetch anything."""
    if node.keys() & {"url", "href", "usermeta"}:
        raise MobilensError("A chart refers to an outside address, which Mobilens does not load.")
