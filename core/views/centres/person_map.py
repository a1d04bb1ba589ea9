"""One person's map."""

from collections.abc import Collection, Sequence
from typing import Any

import numpy as np
import pandas as pd
import shapely

from ...centres import ActivitySpace
from ...centres.occupation import convex_hull, deviational_ellipse, occupation_regions
from ...centres.person import Person
from ...centres.rhythm import Period
from ...centres.weighted_places import Fit, WeightedPlaces
from ...data.columns import MICROSECONDS, codes, microseconds
from ...data.dataset import Dataset
from ...data.geo import KM_PER_DEGREE, arc_km, unit_vectors, unwrap
from ...data.ways import trip_lines
from .. import marks
from ..colours import FAINT, GREY, categories, category, ramp
from ..figure import Bounds, Growth, Key, Layer, Map, Scale
from .findings import MASS, distance, person_finding
from .person_days import days_of

LAYERS = (
    "Places",
    "Centres",
    "Centre of mass",
    "Trajectory",
    "Plain k-means",
    "Density",
    "Ellipse",
    "Convex hull",
)
DRAWN_PLACES, DRAWN_VERTICES = 3_000, 3_000
DENSITY, ELLIPSE, HULL = "#9a86d8", "#8f9a1b", "#a06a3c"

Part = tuple[list[Layer], list[Key]]


def person_map(
    person: Person,
    space: ActivitySpace,
    fit: Fit,
    layers: Collection[str] = LAYERS[:3],
    *,
    percent: int = 100,
    track: shapely.Geometry | None = None,
) -> Map:
    """The chosen `LAYERS`, with the circles grown to `percent` of their full area."""
    places = fit.places
    bottom_to_top = {
        "Density": lambda: _density(fit),
        "Convex hull": lambda: _outline("hull", convex_hull(places), HULL, "Convex hull"),
        "Ellipse": lambda: _outline(
            "ellipse", deviational_ellipse(places), ELLIPSE, "Standard deviational ellipse"
        ),
        "Trajectory": lambda: _track(track),
        "Places": lambda: _places(space, fit, person.measure),
        "Centre of mass": lambda: _mass(places),
        "Plain k-means": lambda: _plain(places.fit(fit.k, 1, space.params.seed)),
        "Centres": lambda: _centres(fit, percent / 100),
    }
    parts = [draw() for name, draw in bottom_to_top.items() if name in layers]
    days, film = days_of(person.in_region(space), fit)
    inside = tuple(fit.covered(np.linspace(0, 1, 101)).round(4).tolist())
    finding = person_finding(space, fit, person)
    return Map(
        title=finding,
        alt=f"Map of one person's {len(places):,} places. {finding}.",
        layers=(*(layer for drawn, _ in parts for layer in drawn), *days),
        legend=tuple(key for _, keys in reversed(parts) for key in keys),
        bounds=_bounds(places),
        person=person.id,
        film=film,
        growth=Growth(percent, inside) if "Centres" in layers else None,
    )


def _bounds(places: WeightedPlaces) -> Bounds:
    """The circle of gyration and nearly all the weight. Neither depends on t or k."""
    order = np.argsort(arc_km(places.vectors, unit_vectors(*places.centre_of_mass)))
    near = order[: np.searchsorted(np.cumsum(places.weight[order]), 0.95) + 1]
    # Room for circles round the places that hold most weight, wherever the centres turn out to be.
    heavy = np.arange(np.searchsorted(np.cumsum(places.weight), 0.8) + 1)
    heavy = np.intersect1d(heavy, near)
    reach = np.array([[-0.72], [0.72]]) * places.radius_km / KM_PER_DEGREE
    lat = (places.lat[heavy] + reach).ravel().clip(-90, 90)
    lon = (places.lon[heavy] + reach / np.cos(np.radians(places.lat[heavy])).clip(0.2)).ravel()
    rim_lon, rim_lat = shapely.get_coordinates(marks.circle(*places.centre_of_mass, places.radius_km)).T
    return marks.bounds_of(
        [*places.lat[near], *lat, *rim_lat], [*places.lon[near], *lon, *rim_lon], least_km=4
    )


def dot_sizes(weight: np.ndarray) -> np.ndarray:
    return 2.5 + 20 * np.sqrt(weight)


def _places(space: ActivitySpace, fit: Fit, measure: str) -> Part:
    places, trimmed = fit.places, fit.trimmed
    drawn = np.arange(len(places)) < DRAWN_PLACES
    layers = []
    for name, mark, rows in (
        ("places", marks.points, drawn & ~trimmed),
        ("trimmed", marks.rings, drawn & trimmed),
    ):
        tips = [
            f"{share:.2%} of {measure}, {distance(km)} from its centre"
            for share, km in zip(places.weight[rows], fit.distance_km[rows], strict=True)
        ]
        style: marks.Style = {
            "colour": categories(range(fit.k)),
            "value": fit.nearest[rows],
            "group": fit.nearest[rows],
            "size": dot_sizes(places.weight[rows]),
            "opacity": 0.65,
            "text": tips,
        }
        layers.append(mark(name, places.lat[rows], places.lon[rows], people=1, **style))
    which = f"The {DRAWN_PLACES:,} heaviest places" if len(places) > DRAWN_PLACES else "Places"
    keys = [
        Key(f"{which}, sized by {measure}", FAINT, layers=("places",)),
        *([Key("Trimmed", FAINT, "rings", layers=("trimmed",))] * bool(trimmed.any())),
    ]
    far = np.flatnonzero(space.far)[:DRAWN_PLACES]
    layers.append(
        marks.rings(
            "far",
            space.everywhere.lat[far],
            space.everywhere.lon[far],
            people=1,
            text="In another region",
        )
    )
    return layers, keys


def _centres(fit: Fit, area: float) -> Part:
    (lat, lon), numbers = fit.positions, np.arange(fit.k)
    names = [f"Centre {number + 1}: {share:.0%}" for number, share in enumerate(fit.shares)]
    circles = [marks.circle(*at, fit.radius_km * np.sqrt(area)) for at in zip(lat, lon, strict=True)]
    own: dict[str, Any] = {"people": 1, "colour": categories(numbers), "value": numbers, "group": numbers}
    layers = [
        marks.areas("circles", circles, opacity=0.1, size=2, motion="grows", **own),
        *marks.badges("centres", lat, lon, text=names, motion="glides", **own),
    ]
    return layers, [Key(name, str(category(at)), group=at) for at, name in enumerate(names)]


def _mass(places: WeightedPlaces) -> Part:
    name = f"Centre of mass, radius {distance(places.radius_km)}"
    circle = marks.circle(*places.centre_of_mass, places.radius_km).boundary
    layers = [
        marks.lines("gyration", [circle], people=1, colour=MASS, opacity=0.8),
        marks.rings("mass", *places.centre_of_mass, people=1, colour=MASS, size=6, text=name),
    ]
    return layers, [Key(name, MASS, "rings", layers=("gyration", "mass"))]


def _plain(fit: Fit) -> Part:
    name = "Plain k-means centre"
    return [marks.rings("plain", *fit.positions, people=1, size=14, text=name)], [
        Key(name, GREY, "rings", layers=("plain",))
    ]


def _density(fit: Fit) -> Part:
    regions = occupation_regions(fit, (0.9, 0.75, 0.5, 0.25))
    layer = marks.areas("density", regions, people=1, colour=DENSITY, opacity=0.16)
    return [layer], [Key("Modelled 25, 50, 75 and 90% of time", DENSITY, "areas", layers=("density",))]


def _outline(name: str, shape: shapely.Geometry, colour: str, label: str) -> Part:
    edge = shape.boundary if shape.geom_type == "Polygon" else shape
    edges = [] if edge.geom_type == "Point" else [edge]
    return [marks.lines(name, edges, people=1, colour=colour, size=2)], [
        Key(label, colour, "lines", layers=(name,))
    ]


def _track(track: shapely.Geometry | None) -> Part:
    if track is None:
        return [], []
    return [marks.lines("track", [track], people=1, size=1, opacity=0.5)], [
        Key("Trajectory", GREY, "lines", layers=("track",))
    ]


def _runs(dataset: Dataset) -> Any:
    """Each trip's line, or else the records joined in order. A silence breaks a GPS track."""
    rows = dataset.rows
    if dataset.kind == "trips":
        around = rows["lon"].iloc[0]
        lines = shapely.transform(
            trip_lines(rows)[0], lambda lon, lat: (unwrap(lon, around), lat), interleaved=False
        )
        return pd.unique(lines)
    places = rows if dataset.towers is None else dataset.towers.iloc[codes(rows["tower"])]
    path = np.column_stack([unwrap(places["lon"], places["lon"].iloc[0]), places["lat"]])
    waits = np.diff(microseconds(rows["time"])) if dataset.kind == "fixes" else np.zeros(0)
    breaks = waits > 1800 * MICROSECONDS
    return np.array(
        [shapely.LineString(run) for run in np.split(path, np.flatnonzero(breaks) + 1) if len(run) > 1]
    )


def trajectory(dataset: Dataset) -> shapely.Geometry:
    """One person's way, simplified for drawing."""
    runs = _runs(dataset)
    for degrees in (2e-4, 5e-4, 1e-3, 3e-3):
        runs = shapely.simplify(runs, degrees, preserve_topology=False) if len(runs) else runs
        if len(shapely.get_coordinates(runs)) <= DRAWN_VERTICES:
            break
    pieces = [shapely.get_coordinates(run)[:DRAWN_VERTICES] for run in runs]
    fitting = np.searchsorted(np.cumsum([len(piece) for piece in pieces]), DRAWN_VERTICES, "right")
    return shapely.MultiLineString([piece for piece in pieces[:fitting] if len(piece) > 1])


def periods_map(person: Person, places: WeightedPlaces, periods: Sequence[Period]) -> Map:
    """The centres that each period has on its own."""
    colours = ramp(np.linspace(0, 1, len(periods)), (GREY, "#b04fd0"))  # hues that no centre has
    fits = [period.space.best for period in periods]
    which = np.arange(len(fits)).repeat([fit.k for fit in fits])
    lat, lon, shares = np.hstack(
        [np.empty((3, 0)), *(np.array([*fit.positions, fit.shares]) for fit in fits)]
    )
    names = np.array([period.name for period in periods])[which]
    rings = marks.rings(
        "periods",
        lat,
        lon,
        people=1,
        colour=Scale(tuple(colours)),
        value=which,
        size=dot_sizes(shares),
        text=names,
    )
    named = np.unique(np.linspace(0, len(periods) - 1, 4).round().astype(int))
    dots = marks.points(
        "places", places.lat[:DRAWN_PLACES], places.lon[:DRAWN_PLACES], people=1, colour=FAINT, size=2
    )
    return Map(
        title="Centres of each period",
        alt=f"Map of one person's centres in each of {len(periods)} periods.",
        layers=(dots, rings),
        legend=tuple(Key(periods[number].name, colours[number], "rings") for number in named),
        bounds=_bounds(places),
        person=person.id,
    )
