"""Maps of all mobilicities together and of one alone."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from ...data.geo import Ints, to_plane
from ...mobilicities.model import MobilicityModel
from ...mobilicities.profiles import top_towers
from ...wording import counted
from .. import marks
from ..colours import FAINT, GREY, categories
from ..figure import Film, Key, Layer, Map
from .common import backdrop, frame, heaviest, legend, period_words
from .spots import at_towers, for_sharing

LARGEST_RADIUS = 10
TOOLTIP = "{}\n{:.0%} of its travel is {}"
SLIGHT = 0.004
"""A tower under this fraction of the heaviest is drawn as backdrop."""
STRONGER, LARGER = Key("Stronger is more travel", FAINT, "areas"), Key("Larger is more travel", FAINT)
NAME_CHOICES, NAME_ROOM = 60, (0.3, 0.12)
"""A name stands at one of its mobilicity's best spots, these shares of the frame from other names."""


def _layers(
    model: MobilicityModel, groups: Ints, *, cells: bool, scale: float, min_people: int
) -> tuple[list[Layer], Key]:
    """These mobilicities and their names, and a key to how they are drawn."""
    spots, grid = at_towers(model, groups), model.travel.grid
    if spread := for_sharing(model, spots, min_people):
        return [_surface(model, *spread), *_names(model, spread[0])], replace(
            STRONGER, label=f"{STRONGER.label}; blurred for privacy"
        )
    tooltips, names = _tooltips(model, spots), _names(model, spots[spots["people"] >= min_people])
    if grid and not cells:
        return [_surface(model, spots, grid.cell_km, **tooltips), *names], STRONGER
    style, strength = _style(model, spots) | tooltips, np.sqrt(spots["traffic"] / spots["traffic"].max())
    if cells:
        layer = marks.areas(
            "cells", model.matrix.cells[spots.index], opacity=0.12 + 0.75 * strength**0.6, **style
        )
    else:
        size = np.maximum(scale * LARGEST_RADIUS * strength, 1.6)
        layer = marks.points("weights", spots["lat"], spots["lon"], size=size, opacity=0.85, **style)
        drawn = strength.to_numpy() ** 2 > SLIGHT
        layer, spots = replace(layer, rows=layer.rows[drawn]), spots[drawn]
    return [backdrop(model.travel, but=spots.index.to_numpy()), layer, *names], STRONGER if cells else LARGER


def _style(model: MobilicityModel, spots: pd.DataFrame) -> dict[str, Any]:
    group = spots["group"]
    return {"people": spots["people"], "colour": categories(model.colours), "value": group, "group": group}


def _tooltips(model: MobilicityModel, towers: pd.DataFrame) -> dict[str, Any]:
    rows = towers.index
    shares = towers["traffic"] / model.traffic[:, rows].sum(axis=0)
    names = ["This cell"] * len(rows) if model.travel.grid else model.travel.tower_names.iloc[rows]
    labels = np.array(model.labels)[towers["group"]]
    return {
        "text": [TOOLTIP.format(*each) for each in zip(names, shares, labels, strict=True)],
        "key": model.towers["tower"].iloc[rows].astype("str"),
    }


def _surface(model: MobilicityModel, spots: pd.DataFrame, km: float, **more: Any) -> Layer:
    """Each is deepest at its own peak, so that a small one shows as well as a large one."""
    strength = np.sqrt(spots["traffic"] / spots.groupby("group")["traffic"].transform("max"))
    return marks.field(
        "surface", spots["lat"], spots["lon"], size=strength, metres=km * 1000, **_style(model, spots), **more
    )


def _names(model: MobilicityModel, spots: pd.DataFrame) -> list[Layer]:
    """Each one's number and name, where it is strong and its people are many, and clear of the others."""
    west, south, east, north = frame(model.travel)
    middle = (south + north) / 2, (west + east) / 2
    half = np.abs(to_plane(north, east, middle))
    place = np.column_stack(to_plane(spots["lat"], spots["lon"], middle))
    worth = (spots["traffic"] * spots["people"]).to_numpy() * np.where(
        (np.abs(place) < 0.85 * half).all(axis=1), 1, 1e-3
    )
    rows: list[int] = []
    for group in np.unique(spots["group"]):
        choices = heaviest(worth * (spots["group"].to_numpy() == group), NAME_CHOICES)
        choices = choices[worth[choices] >= 0.05 * worth[choices[0]]]
        apart = np.abs(place[choices, None] - place[rows]) / (2 * half.max() * np.array(NAME_ROOM))
        rows.append(int(choices[(worth[choices] * apart.max(axis=2).min(axis=1, initial=1) ** 3).argmax()]))
    named = spots.iloc[rows]
    # A name says where the people whom it leads travel, so it counts them too.
    named = named.assign(people=np.minimum(named["people"], model.led[named["group"]].clip(1)))
    at, style = (named["lat"], named["lon"]), _style(model, named)
    return [
        *marks.badges("badges", *at, **style),
        marks.names("names", *at, text=[model.title(each) for each in named["group"]], **style),
    ]


def _hours(hourly: pd.DataFrame | None) -> Film | None:
    """From `time_profiles`. Each mobilicity is at its strongest in its own busiest hour."""
    if hourly is None:
        return None
    rows = hourly[(hourly["mobilicity"] > 0) & (hourly["waypoints"] > 0)]
    frames, hours = pd.factorize(rows["hour"], sort=True)
    level = rows["share"] / rows.groupby("mobilicity")["share"].transform("max")
    levels = pd.DataFrame(
        {"frame": frames, "group": rows["mobilicity"] - 1, "level": level, "people": rows["people"]}
    )
    labels = tuple(f"{hour:02d}:00 to {hour + 1:02d}:00" for hour in hours)
    return Film("Play the day", labels, levels) if len(hours) > 1 else None


def combined_map(
    model: MobilicityModel,
    hourly: pd.DataFrame | None = None,
    *,
    cells: bool = False,
    scale: float = 1,
    min_people: int = 1,
) -> Map:
    """Each tower in the colour of its strongest mobilicity. With their `hourly` profile, it can be played.

    `min_people` only sees to it that enough is left once small groups are hidden.
    """
    count, unit = counted(model.rank, "mobilicity", "mobilicities"), model.travel.unit
    layers, how = _layers(model, np.arange(model.rank), cells=cells, scale=scale, min_people=min_people)
    return Map(
        title=f"{count}{period_words(model)}: where each is strongest",
        alt=f"Map of {unit}s coloured by their strongest of {count}: {'; '.join(model.labels)}.",
        layers=tuple(layers),
        bounds=frame(model.travel),
        legend=(*legend(model), how),
        film=_hours(hourly),
    )


def single_map(
    model: MobilicityModel,
    mobilicity: int,
    hourly: pd.DataFrame | None = None,
    *,
    cells: bool = False,
    distinctive: float | None = None,
    min_people: int = 1,
) -> Map:
    """One mobilicity's towers by weight. With `distinctive`, its leading towers are ringed."""
    weights, label, unit = model.weights[mobilicity], model.labels[mobilicity], model.travel.unit
    layers, how = _layers(model, np.array([mobilicity]), cells=cells, scale=1.1, min_people=min_people)
    keys = [legend(model)[mobilicity], how]
    if distinctive is not None:
        top = top_towers(model, mobilicity, distinctive)
        size = 4 if model.travel.grid else 3 + 1.1 * LARGEST_RADIUS * np.sqrt(top["weight"] / weights.max())
        layers.append(
            marks.rings("leading", top["lat"], top["lon"], people=top["people"], size=size, opacity=0.7)
        )
        leading = f"{'Most distinctive' if distinctive > 0.5 else 'Busiest'} {unit}s"
        keys.append(Key(leading, GREY, "rings", layers=("leading",)))
    return Map(
        title=f"Mobilicity {label}{period_words(model)}",
        alt=f"Map of the {unit}s of mobilicity {label}, drawn by weight.",
        layers=tuple(layers),
        bounds=frame(model.travel),
        legend=tuple(keys),
        film=_hours(None if hourly is None else hourly[hourly["mobilicity"] == mobilicity + 1]),
    )
