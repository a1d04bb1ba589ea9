"""Small multiples on one scale (Figures 5 and 8 to 10). They are one map: a page has few WebGL contexts."""

import textwrap
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd
import shapely

from ...data.geo import KM_PER_DEGREE, Floats, to_plane
from ...ground.water import WATER_CREDITS, water_in
from ...mobilicities.model import MobilicityModel
from ...wording import counted
from .. import marks
from ..colours import ACCENT, CONTRAST, GREY, INKED, WATER, categories
from ..figure import NOBODY, Key, Layer, Map, Scale
from .common import frame, heaviest, period_words
from .spots import at_towers, for_sharing

MOST_DOTS, BACKDROP_DOTS = 4000, 3000
GAP, HEADING = 0.06, 0.24
"""As shares of a panel's side."""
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
    west, south, east, north = box = frame(model.travel)
    middle = ((south + north) / 2, (west + east) / 2)
    peaks = pd.concat([spots[:1] for spots, _ in panels])
    # Far enough for each one's peak, so that no panel is empty.
    reach = 1.04 * np.abs(to_plane([south, north, *peaks["lat"]], [west, east, *peaks["lon"]], middle)).max()
    columns = max(range(1, len(panels) + 1), key=lambda each: _side_pixels(len(panels), each, size))
    pixels, side = _side_pixels(len(panels), columns, size), 2 * reach / KM_PER_DEGREE
    row, column = np.divmod(np.arange(len(panels)), columns)
    origins = side * np.column_stack([column * (1 + GAP), -row * (1 + HEADING)])
    origins -= origins.mean(axis=0)
    square = shapely.box(*np.array([-1, -1, 1, 1]) * side / 2)

    def flat(lon_lat: Floats) -> Floats:
        return np.column_stack(to_plane(lon_lat[:, 1], lon_lat[:, 0], middle)) / KM_PER_DEGREE

    def inside(spots: pd.DataFrame, panel: int, most: int) -> pd.DataFrame:
        at = flat(spots[["lon", "lat"]].to_numpy(float))
        lon, lat = (at + origins[panel]).T
        return spots.assign(lat=lat, lon=lon, group=panel)[(np.abs(at) < side / 2).all(axis=1)][:most]

    def in_each(shapes: Any) -> Any:
        return np.concatenate([shapely.transform(shapes, lambda at, by=by: at + by) for by in origins])

    def drawn(mark: Callable[..., Layer], name: str, spots: pd.DataFrame, **style: Any) -> Layer:
        return mark(name, spots["lat"], spots["lon"], people=spots["people"], group=spots["group"], **style)

    water = shapely.transform(water_in(marks.padded(box, 2), side / 400), flat)
    towers = model.towers.iloc[heaviest(model.towers["people"].to_numpy(), BACKDROP_DOTS // len(panels))]
    faint = pd.concat([inside(towers, panel, len(towers)) for panel in range(len(panels))])
    layers = [
        marks.areas(
            "water", in_each(shapely.clip_by_rect(water, *square.bounds)), people=NOBODY, colour=WATER
        ),
        marks.lines("edges", in_each([square.boundary]), people=NOBODY, size=1, opacity=0.3),
        drawn(marks.points, "towers", faint, colour=GREY, size=0.9, opacity=0.35),
    ]
    dots, people = [], []
    for panel, (spots, km) in enumerate(panels):
        spots = inside(spots, panel, len(spots) if km else MOST_DOTS // len(panels))
        people.append(spots["people"].to_numpy().max(initial=1))
        if km:
            style = {
                "colour": colour,
                "value": spots["value"],
                "size": spots["strength"],
                "metres": km * 1000,
            }
            layers.append(drawn(marks.field, f"surface-{labels[panel]}", spots, **style))
        else:
            dots.append(spots)
    if dots:
        spots = pd.concat(dots)
        radius = np.maximum(spots["strength"] * pixels / 25, 0.8)
        layers.append(
            drawn(
                marks.points, "weights", spots, colour=colour, value=spots["value"], size=radius, opacity=0.85
            )
        )
    letters = max(int(pixels / 6.4), 8)
    headings = [
        textwrap.fill(each, letters, max_lines=1 + (pixels > 105), placeholder="…") for each in labels
    ]
    lon, lat = np.add(origins, [0, side * (1 + 0.8 * HEADING) / 2]).T
    # A heading says where its people travel, so it goes when all its panel's own marks do.
    layers.append(marks.labels("headings", lat, lon, people=people, colour=INKED, size=12, text=headings))
    (low_x, low_y), (high_x, high_y) = origins.min(axis=0) - side / 2, origins.max(axis=0) + side / 2
    bounds = float(low_x), float(low_y - side * HEADING / 2), float(high_x), float(high_y + side * HEADING)
    credit = " · ".join(WATER_CREDITS) * bool(shapely.intersects(square, water).any())
    return Map(layers=tuple(layers), bounds=bounds, located=False, credit=credit, **words)


def _side_pixels(count: int, columns: int, size: tuple[int, int]) -> float:
    return float(min(size[0] / columns / (1 + GAP), size[1] / np.ceil(count / columns) / (1 + HEADING)))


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
