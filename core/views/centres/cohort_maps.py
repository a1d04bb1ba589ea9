"""Maps of a cohort."""

import numpy as np
import shapely

from ...centres import Cohort
from ...data.geo import KM_PER_DEGREE
from ...data.layers import ContextLayer
from ...wording import people_counted
from ...zones.centres import first_to_second, in_cells, people_by_position, share_by_home_zone
from .. import marks
from ..colours import GREY, SEQUENTIAL, category, ramp
from ..figure import Bounds, Key, Map, Ramp
from .findings import MASS, distance, whom

SEPARATE_CENTRES, DRAWN_CELLS, DRAWN_FLOWS = 1_500, 1_500, 100
FLOWS = "First to second centre"


def _bounds(cohort: Cohort) -> Bounds:
    """Homes and their surroundings, which stay put when t or k moves."""
    people = cohort.residents
    reach = np.outer([-1.5, 1.5], people["radius_of_gyration_km"].clip(upper=50) / KM_PER_DEGREE)
    lat, lon = (np.ravel(people[axis].to_numpy() + reach) for axis in ("home_lat", "home_lon"))
    return marks.bounds_of(lat.clip(-90, 90), lon, outliers=0.03 * (len(people) > 50), least_km=10)


def centres_map(cohort: Cohort, *, flows: bool = True) -> Map:
    """Every centre, or grid cells where there are too many."""
    centres = cohort.resident_centres
    if len(centres) > SEPARATE_CENTRES:
        return cells_map(cohort, flows=flows)
    order = centres["centre"].clip(upper=3) - 1
    tips = [f"{row.person}: centre {row.centre}, {row.weight:.0%}" for row in centres.itertuples()]
    style: marks.Style = {
        "colour": category(order),
        "size": 3 + 5 * np.sqrt(centres["weight"]),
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
            marks.lines("flows", links, people=pairs["people"], size=1, opacity=0.4),
            marks.points("centres", centres["lat"], centres["lon"], people=1, **style),
        ),
        legend=(
            *(Key(name, str(category(at))) for at, name in enumerate(names)),
            *[Key(FLOWS, GREY, "lines")] * flows,
        ),
        bounds=_bounds(cohort),
    )


def cells_map(cohort: Cohort, *, flows: bool = True, min_people: int = 1) -> Map:
    """Centres counted in squares, made large enough for most of them to hold `min_people`."""
    bounds = west, south, east, north = _bounds(cohort)
    span_km = max(north - south, (east - west) * np.cos(np.radians(south))) * KM_PER_DEGREE
    for doublings in range(6):
        cell_km = 2.0 ** (round(np.log2(span_km / 24)) + doublings)
        centres = in_cells(cohort.resident_centres, cell_km)
        cells = people_by_position(centres)
        if cells["people"][cells["people"] >= min_people].sum() >= 0.6 * cells["people"].sum():
            break
    cells = cells[:DRAWN_CELLS]
    pairs = first_to_second(centres if flows else centres[:0])
    pairs = pairs[(pairs["lat"] != pairs["to_lat"]) | (pairs["lon"] != pairs["to_lon"])][:DRAWN_FLOWS]
    links = marks.segments(pairs["lat"], pairs["lon"], pairs["to_lat"], pairs["to_lon"])
    up = np.full(len(cells), cell_km / 2 / KM_PER_DEGREE)
    across = up / np.cos(np.radians(cells["lat"]))
    squares = shapely.box(cells["lon"] - across, cells["lat"] - up, cells["lon"] + across, cells["lat"] + up)
    most = max(cells["people"].max(), min_people)
    widths = 1 + 4 * pairs["people"] / max(min_people, *pairs["people"], 1)
    return Map(
        title="Where people have their centres",
        alt=f"Map of how many people have a centre in each square of {distance(cell_km)}.",
        layers=(
            marks.areas(
                "cells",
                squares,
                people=cells["people"],
                colour=ramp(cells["people"] / most),
                opacity=0.6,
                text=cells["people"].map(people_counted),
            ),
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
        ramp=Ramp(f"People with a centre in each {distance(cell_km)} square", SEQUENTIAL, "0", f"{most:,}"),
        legend=(Key(f"{FLOWS}, busiest", MASS, "lines"),) * flows,
        bounds=bounds,
    )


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
        colour=ramp(table["share"]),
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
