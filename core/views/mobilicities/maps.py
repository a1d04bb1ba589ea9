"""Maps of all mobilicities together and of one alone."""

from dataclasses import replace
from typing import Any

import numpy as np

from ...data.geo import Floats, Ints
from ...mobilicities.model import MobilicityModel
from ...mobilicities.profiles import top_towers
from ...wording import counted
from .. import marks
from ..colours import GREY
from ..figure import Key, Layer, Map
from .common import backdrop, colours, frame, heaviest, legend, period_words

MOST_TOWERS = 4000
LARGEST_RADIUS = 10
TOOLTIP = "{}\n{:.0%} of its travel is {}"
SLIGHT = 0.004
"""A tower under this fraction of the heaviest is drawn as backdrop."""


def _towers(
    model: MobilicityModel, mobilicity: Ints, values: Floats, *, cells: bool, scale: float
) -> tuple[Layer, Layer]:
    """Towers in the colour of their `mobilicity`, with area or opacity by value, over the faint rest."""
    drawn = model.matrix.kept_towers & (values > (0 if cells else SLIGHT) * values.max())
    rows = heaviest(values * drawn, MOST_TOWERS)
    towers, mobilicity = model.towers.iloc[rows], mobilicity[rows]
    strength = np.sqrt(values[rows] / max(values.max(), 1e-30))
    shares = model.traffic[mobilicity, rows] / np.maximum(model.traffic[:, rows].sum(axis=0), 1e-30)
    names, labels = model.travel.tower_names.iloc[rows], np.array(model.labels)[mobilicity]
    style: dict[str, Any] = {
        "people": model.tower_members[mobilicity, rows],
        "colour": colours(model)[mobilicity],
        "text": [TOOLTIP.format(*each) for each in zip(names, shares, labels, strict=True)],
        "key": towers["tower"].astype("str"),
    }
    if cells:
        layer = marks.areas("cells", model.matrix.cells[rows], opacity=0.12 + 0.85 * strength**0.6, **style)
    else:
        size = np.maximum(scale * LARGEST_RADIUS * strength, 1.6)
        layer = marks.points("weights", towers["lat"], towers["lon"], size=size, opacity=0.85, **style)
    return backdrop(model.travel, but=rows), layer


def combined_map(model: MobilicityModel, *, cells: bool = False, scale: float = 1) -> Map:
    """Each tower in the colour of its strongest mobilicity."""
    traffic = model.traffic
    count = counted(model.rank, "mobilicity", "mobilicities")
    return Map(
        title=f"{count}{period_words(model)}: each {model.travel.unit}'s strongest",
        alt=f"Map of towers coloured by their strongest of {count}: {'; '.join(model.labels)}.",
        layers=_towers(model, traffic.argmax(axis=0), traffic.max(axis=0), cells=cells, scale=scale),
        bounds=frame(model.travel),
        legend=legend(model),
    )


def single_map(
    model: MobilicityModel, mobilicity: int, *, cells: bool = False, distinctive: float | None = None
) -> Map:
    """One mobilicity's towers by weight. With `distinctive`, its leading towers are ringed."""
    weights, label = model.weights[mobilicity], model.labels[mobilicity]
    layers = [*_towers(model, np.full(len(weights), mobilicity), weights, cells=cells, scale=1.1)]
    emphasis = "stronger" if cells else "larger"
    keys = [replace(legend(model)[mobilicity], label=f"{label} ({emphasis} is more weight)")]
    if distinctive is not None:
        top = top_towers(model, mobilicity, distinctive)
        size = 3 + 1.1 * LARGEST_RADIUS * np.sqrt(top["weight"] / weights.max())
        layers.append(
            marks.rings("leading", top["lat"], top["lon"], people=top["people"], size=size, opacity=0.7)
        )
        keys.append(Key("Most distinctive towers" if distinctive > 0.5 else "Busiest towers", GREY, "rings"))
    return Map(
        title=f"Mobilicity {label}{period_words(model)}",
        alt=f"Map of the towers of mobilicity {label}, drawn by weight.",
        layers=tuple(layers),
        bounds=frame(model.travel),
        legend=tuple(keys),
    )
