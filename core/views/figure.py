"""What a view returns: a map or a chart, described once and drawn on pages, slides and reports.

Every row of a figure says in `people` how many distinct people stand behind it, or `NOBODY` for
what is not personal, such as a street or a reference line. That is what lets a report hide small
groups. A figure of one individual names them in `person` and nowhere else: no id belongs in a
title, text alternative, legend or tooltip, except in a row whose `people` is 1.
"""

import json
from dataclasses import dataclass, field, replace
from typing import Any, Literal

import geopandas as gpd
import pandas as pd

from ..errors import MobilensError
from ..ground.shapes import Bounds as Bounds

NOBODY = -1
NONE = -1
"""In place of a group or a frame."""

Mark = Literal["points", "rings", "lines", "areas", "field", "labels", "names"]
Motion = Literal["", "glides", "grows"]
BACKDROP = "towers"
"""The name of a layer that only gives the city its shape."""


@dataclass(frozen=True)
class Scale:
    """A value is the number of its colour or, given a `domain`, lies along them. A missing one is grey."""

    colours: tuple[str, ...]
    domain: tuple[float, float] | None = None
    dark: tuple[str, ...] = ()
    """In place of `colours` on a dark page."""


@dataclass(frozen=True, eq=False)
class Layer:
    """Marks of one kind, made by the functions in `marks.py` and named by what they are.

    | column of `rows` | is                                                            |
    |------------------|---------------------------------------------------------------|
    | geometry, people | where it is, and how many stand behind it                     |
    | value            | what `scale` turns into its colour                            |
    | opacity, size    | from 0 to 1; pixels                                           |
    | text, key        | a tooltip, or the label itself; handed to the page on a click |
    | group            | the centre or mobilicity that it lights up with               |
    | frame            | the one frame of the map's film in which it shows             |
    """

    name: str
    mark: Mark
    rows: gpd.GeoDataFrame
    scale: Scale
    metres: float = 0
    """The marks' width on the ground, which they take once that exceeds their size."""
    motion: Motion = ""
    """Marks that glide move visibly from where they last were. Those that grow follow `Growth` too."""


@dataclass(frozen=True)
class Key:
    """One entry of a map's legend. A click isolates its `group`, or hides its `layers`."""

    label: str
    colour: str
    mark: Mark = "points"
    people: int = NOBODY
    group: int = NONE
    layers: tuple[str, ...] = ()


@dataclass(frozen=True)
class Ramp:
    """A colour scale in a map's legend."""

    label: str
    colours: tuple[str, ...]
    low: str
    high: str
    dark: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Film:
    """What a map's play button runs through."""

    label: str
    frames: tuple[str, ...]
    levels: pd.DataFrame = field(repr=False)
    """frame, group, people and level: how strongly that group shows then, from 0 to 1."""


@dataclass(frozen=True)
class Growth:
    """Circles drawn at `percent` of their full area, and the share of weight inside at 0 to 100 percent."""

    percent: int
    inside: tuple[float, ...]


@dataclass(frozen=True)
class Seen:
    """Where someone had panned and zoomed to, the layers that they had hidden and the group isolated."""

    view: Bounds | None = None
    hidden: tuple[str, ...] = ()
    isolated: int = NONE


@dataclass(frozen=True, eq=False, kw_only=True)
class Map:
    """Layers from bottom to top. Maps with the same `bounds` share their pan and zoom, through reruns too."""

    title: str
    alt: str
    layers: tuple[Layer, ...]
    bounds: Bounds
    legend: tuple[Key, ...] = ()
    ramp: Ramp | None = None
    person: str | None = None
    located: bool = True
    """False where positions are relative, so that no ground applies."""
    credit: str = ""
    """For ground that is among its own layers."""
    seen: Seen = Seen()
    film: Film | None = None
    growth: Growth | None = None

    def as_seen(self, seen: Seen) -> "Map":
        """Without the marks that were switched off, and the text alternative that tells of them."""
        hidden, isolated, shown = seen.hidden, seen.isolated, [NONE, seen.isolated]
        layers = [
            layer if isolated == NONE else replace(layer, rows=layer.rows[layer.rows["group"].isin(shown)])
            for layer in self.layers
            if layer.name not in hidden
        ]
        legend = [
            key
            for key in self.legend
            if (isolated == NONE or key.group in shown) and not any(name in hidden for name in key.layers)
        ]
        alt = self.alt if len(legend) == len(self.legend) else self.title
        return replace(self, alt=alt, seen=seen, layers=tuple(layers), legend=tuple(legend))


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
