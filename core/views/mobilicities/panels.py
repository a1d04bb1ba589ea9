"""Small multiples on one scale (Figures 5 and 8 to 10). They are one map: a page has few WebGL contexts."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import shapely

from ...data.geo import Floats
from ...ground.water import WATER_CREDITS
from ...mobilicities.model import MobilicityModel
from ...wording import counted
from .. import marks
from ..colours import ACCENT, CONTRAST, INKED, WATER, categories
from ..figure import BACKDROP, NOBODY, Key, Layer, Map, Scale
from .common import frame, heaviest, period_words
from .panel_grid import PanelGrid
from .spots import at_towers, for_sharing

MOST_DOTS, BACKDROP_DOTS = 4000, 3000
WIDE = (900, 460)
"""The pixels that the panels are laid out for."""

Panel = tuple[pd.DataFrame, float]
"""Its spots, with a `strength` to 1 and the `value` of their colour; and their km apart, if on a grid."""


def _side_by_side(
    model: MobilicityModel,
    panels: Sequence[Panel],
    labels: Sequence[str],
    colour: Scale,
    size: tuple[int, int],
    **words: Any,
) -> Map:
    everywhere = model.towers[["lat", "lon"]].assign(strength=0.0, people=model.towers["people"])
    peaks = [_peak(spots if len(spots) else everywhere) for spots, _ in panels]
    grid = PanelGrid(frame(model.travel), np.array(peaks), size)

    def drawn(mark: Callable[..., Layer], name: str, spots: pd.DataFrame, **style: Any) -> Layer:
        coloured = {"colour": colour, "value": spots["value"]} if "value" in spots else {}
        return mark(
            name,
            spots["lat"],
            spots["lon"],
            people=spots["people"],
            group=spots["group"],
            **coloured,
            **style,
        )

    towers = everywhere.iloc[heaviest(everywhere["people"].to_numpy(), BACKDROP_DOTS // len(panels))]
    faint, water = pd.concat([grid.placed(towers, panel) for panel in range(len(panels))]), grid.water()
    layers = [
        marks.areas("water", water, people=NOBODY, colour=WATER),
        marks.lines("edges", shapely.boundary(grid.squares), people=NOBODY, size=1, opacity=0.3),
        drawn(marks.points, BACKDROP, faint, size=0.9, opacity=0.35),
    ]
    dots, people = [], []
    for panel, (spots, km) in enumerate(panels):
        spots = grid.placed(spots, panel)
        people.append(spots["people"].to_numpy().max(initial=1))
        if km:
            layers.append(
                drawn(marks.field, f"surface-{panel + 1}", spots, size=spots["strength"], metres=km * 1000)
            )
        else:
            dots.append(spots[: MOST_DOTS // len(panels)])
    if dots:
        spots = pd.concat(dots)
        radius = np.maximum(spots["strength"] * grid.pixels / 25, 0.8)
        layers.append(drawn(marks.points, "weights", spots, size=radius, opacity=0.85))
    letters, lines = max(int(grid.pixels / 6.4), 8), 1 + (grid.pixels > 105)
    headings = [textwrap.fill(each, letters, max_lines=lines, placeholder="…") for each in labels]
    # A heading says where its people travel, so it goes when all its panel's own marks do.
    layers.append(
        marks.labels("headings", *grid.headings, people=people, colour=INKED, size=12, text=headings)
    )
    credit = " · ".join(WATER_CREDITS) * bool(len(water))
    return Map(layers=tuple(layers), bounds=grid.bounds, located=False, credit=credit, **words)


def _peak(spots: pd.DataFrame) -> Floats:
    return spots[["lat", "lon"]].to_numpy(float)[(spots["strength"] * spots["people"]).argmax()]


def small_multiples(model: MobilicityModel, size: tuple[int, int] = WIDE, *, min_people: int = 1) -> Map:
    """`min_people` only sees to it that enough is left once small groups are hidden."""
    panels, grid = [], model.travel.grid
    groups = np.flatnonzero((model.led >= min_people) | (min_people == 1) | (model.led.max() < min_people))
    for group in groups[:, None]:
        spots = at_towers(model, group)
        spots, km = for_sharing(model, spots, min_people) or (spots, grid.cell_km if grid else 0)
        # Dots are on one scale for all; a surface is deepest at its own peak.
        peak = 1 if km else model.weights[group].max() / model.weights.max()
        strength = np.sqrt(spots["traffic"] / spots["traffic"].max() * peak)
        panels.append((spots.assign(strength=strength, value=spots["group"])[strength**2 > 0.005 * peak], km))
    which = "Each" if len(groups) == model.rank else len(groups)
    count = counted(model.rank, "mobilicity", "mobilicities")
    figure = _side_by_side(
        model,
        panels,
        [model.labels[each] for each in groups],
        categories(model.colours),
        size,
        title=f"{which} of {count}{period_words(model)}, alone",
        alt=f"Small maps on one scale, of {'; '.join(model.labels[each] for each in groups)}.",
    )
    *layers, headings = figure.layers
    people = np.minimum(headings.rows["people"], model.led[groups].clip(1))
    return replace(figure, layers=(*layers, replace(headings, rows=headings.rows.assign(people=people))))


def svd_multiples(model: MobilicityModel, vectors: Floats, size: tuple[int, int] = WIDE) -> Map:
    people, unit = model.matrix.tower_people, model.travel.unit
    strengths = np.sqrt(np.abs(vectors) * (people > 0) / np.abs(vectors).max())
    towers = model.towers[["lat", "lon"]].assign(people=people)
    return _side_by_side(
        model,
        [
            (towers.assign(strength=strength, value=vector < 0).iloc[heaviest(strength, MOST_DOTS)], 0)
            for strength, vector in zip(strengths, vectors, strict=True)
        ],
        [f"Component {each + 1}" for each in range(len(vectors))],
        Scale((ACCENT, CONTRAST)),
        size,
        title=f"Truncated SVD at rank {model.rank}",
        alt=f"One small map for each singular vector. Most mix positive and negative {unit}s.",
        legend=(Key("Positive in the SVD", ACCENT), Key("Negative", CONTRAST)),
    )
