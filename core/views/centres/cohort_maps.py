"""Maps of a cohort."""

from dataclasses import replace
from typing import Any

import numpy as np
import shapely

from ...centres import Cohort
from ...data.geo import KM_PER_DEGREE
from ...data.layers import ContextLayer
from ...ground.water import water_in
from ...wording import counted, people_counted
from ...zones.cells import adaptive_cells
from ...zones.centres import first_to_second, share_by_home_zone
from .. import marks
from ..colours import DENSITY, GREY, SEQUENTIAL, categories, category
from ..figure import Bounds, Key, Map, Ramp, Scale
from .findings import MASS, whom

SEPARATE_CENTRES, CELLS_ACROSS, DRAWN_FLOWS = 1_500, 64, 100
FLOWS = "First to second centre"


def _bounds(cohort: Cohort) -> Bounds:
    """Homes and their surroundings, which stay put when t or k moves."""
    people = cohort.residents
    reach = np.outer([-1.0, 1.0], people["radius_of_gyration_km"].clip(upper=50) / KM_PER_DEGREE)
    lat, lon = (np.ravel(people[axis].to_numpy() + reach) for axis in ("home_lat", "home_lon"))
    homes = marks.bounds_of(lat.clip(-90, 90), lon, outliers=0.04 * (len(people) > 50), least_km=10)
    return marks.framing(cohort.area, homes)


def centres_map(cohort: Cohort, *, flows: bool = True) -> Map:
    """Every centre, or grid cells where there are too many."""
    centres = cohort.resident_centres
    if len(centres) > SEPARATE_CENTRES:
        return cells_map(cohort, flows=flows)
    order = centres["centre"].clip(upper=3) - 1
    tips = [f"{row.person}: centre {row.centre}, {row.weight:.0%}" for row in centres.itertuples()]
    style: marks.Style = {
        "colour": categories(range(3)),
        "value": order,
        "group": order,
        "size": (2 + 1.5 * (len(centres) < 200)) + 3 * np.sqrt(centres["weight"]),
        "opacity": 0.85,
        "text": tips,
        "key": centres["person"],
    }
    pairs = first_to_second(centres if flows else centres[:0])
    links = marks.segments(pairs["lat"], pairs["lon"], pairs["to_lat"], pairs["to_lon"])
    names = ("First centre", "Second", "Third or later")
    return Map(
        title="Everyone's centres",
        alt=f"Map of the {len(centres):,} centres of {len(cohort.residents):,} people.",
        layers=(
            marks.lines("flows", links, people=pairs["people"], size=0.8, opacity=0.35),
            marks.points("centres", centres["lat"], centres["lon"], people=1, **style),
        ),
        legend=(
            *(Key(name, str(category(at)), group=at) for at, name in enumerate(names)),
            *[Key(FLOWS, GREY, "lines", layers=("flows",))] * flows,
        ),
        bounds=_bounds(cohort),
    )


def cells_map(cohort: Cohort, *, flows: bool = True, min_people: int = 1) -> Map:
    """Centres counted in cells that are as small as holding `min_people` allows."""
    bounds = west, south, east, north = _bounds(cohort)
    span_km = max(north - south, (east - west) * np.cos(np.radians(south))) * KM_PER_DEGREE
    centres = cohort.resident_centres
    cells, cell = adaptive_cells(centres, min_people, 2 ** np.floor(np.log2(span_km / CELLS_ACROSS)))
    fringe = centres[cell < 0][: marks.MOST_MARKS]  # for the privacy rules to hide, and count
    centres = centres[cell >= 0].assign(
        **{axis: cells[axis].to_numpy()[cell[cell >= 0]] for axis in ("lat", "lon")}
    )
    pairs = first_to_second(centres if flows else centres[:0])
    pairs = pairs[(pairs["lat"] != pairs["to_lat"]) | (pairs["lon"] != pairs["to_lon"])][:DRAWN_FLOWS]
    pairs = pairs[pairs["people"] >= min_people]
    links = marks.segments(pairs["lat"], pairs["lon"], pairs["to_lat"], pairs["to_lon"])
    density = (cells["people"] / cells["km2"]).to_numpy(float)
    low, high = (density.min(), density.max()) if len(cells) else (1, 1)
    shades = replace(DENSITY, domain=(float(np.log(low)), float(np.log(high))))
    land = _on_land(cells.geometry.to_numpy(), span_km)
    widths = 1 + 4 * pairs["people"] / max(pairs["people"], default=1)
    return Map(
        title="Where people have their centres",
        alt=f"Map of how densely people have centres, in {counted(len(cells), 'cell')}.",
        layers=(
            marks.areas(
                "cells",
                land,
                people=cells["people"],
                colour=shades,
                value=np.log(density),
                size=0.5,
                opacity=np.interp(np.log(density), np.log([low, high]), [0.22, 0.85]),
                text=[
                    f"{people_counted(row.people)} in {_figures(row.km2)} km²" for row in cells.itertuples()
                ],
            ),
            marks.points("fringe", fringe["lat"], fringe["lon"], people=1, size=1.2, opacity=0.6),
            marks.lines(
                "flows",
                links,
                people=pairs["people"],
                colour=MASS,
                size=widths,
                opacity=0.55,
                text=pairs["people"].map(people_counted),
            ),
        ),
        ramp=Ramp(
            "People with a centre, per km²", DENSITY.colours, _figures(low), _figures(high), DENSITY.dark
        ),
        legend=(
            Key("Cells are small where people are many", GREY, "areas", layers=("cells",)),
            *[Key(f"{FLOWS}, busiest", MASS, "lines", layers=("flows",))] * bool(len(pairs)),
        ),
        bounds=bounds,
    )


def _on_land(cells: Any, span_km: float) -> Any:
    """Cut to the shore, which keeps the city's shape. A cell that is nearly all water stays whole."""
    if not len(cells):
        return cells
    water, land = water_in(tuple(shapely.total_bounds(cells)), span_km / KM_PER_DEGREE / 1500), cells.copy()
    for cell, part in shapely.STRtree(water).query(cells, "intersects").T:
        land[cell] = land[cell].difference(
            shapely.make_valid(shapely.clip_by_rect(water[part], *cells[cell].buffer(1e-3).bounds))
        )
    return np.where(shapely.area(land) > 0.1 * shapely.area(cells), land, cells)


def _figures(value: float) -> str:
    return f"{float(f'{value:.2g}'):,g}"


def zones_map(cohort: Cohort, zones: ContextLayer) -> Map:
    table = share_by_home_zone(cohort.counted, zones)
    tips = [
        f"{row.zone}: {row.share:.0%} of {row.people:,} ({row.low:.0%} to {row.high:.0%})"
        for row in table.itertuples()
    ]
    layer = marks.areas(
        "zones",
        zones.sketch[table["group"]],
        people=table["people"],
        colour=Scale(SEQUENTIAL, (0, 1)),
        value=table["share"],
        opacity=np.interp(table["people"], [1, 10], [0.25, 0.8]),
        size=1,
        text=tips,
    )
    return Map(
        title=f"More than one centre, among {whom(cohort)}, by home zone",
        alt=f"Map of the polycentric share in {len(table)} zones.",
        layers=(layer,),
        ramp=Ramp("More than one centre", SEQUENTIAL, "0%", "100%"),
        legend=(Key("Paler: under 10 people", GREY, "areas"),),
        bounds=tuple(layer.rows.total_bounds.tolist()) if len(table) else _bounds(cohort),
    )
