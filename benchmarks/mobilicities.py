"""Trips, NMF beside scikit-learn's defaults, the survey, the views, and awkward shapes of log."""

import warnings
from collections.abc import Iterator
from functools import partial

import numpy as np
import pandas as pd
from sklearn.decomposition import NMF

from mobilens.core import Project
from mobilens.core.data.columns import instants
from mobilens.core.data.dataset import Dataset
from mobilens.core.mobilicities import context, recipes
from mobilens.core.mobilicities.factors import factorise
from mobilens.core.mobilicities.matrix import Matrix, waypoints_matrix
from mobilens.core.mobilicities.params import FactorParams
from mobilens.core.mobilicities.profiles import time_profiles
from mobilens.core.mobilicities.travel import merge_travel
from mobilens.core.mobilicities.trips import detect_trips
from mobilens.core.views.mobilicities.maps import combined_map
from mobilens.core.views.mobilicities.panels import small_multiples
from mobilens.core.workshop.studies import MobilicitiesStudy
from mobilens.core.zones.flows import flows
from mobilens.sample_data import City, simulate_city, simulate_log, simulate_log_chunks

from .harness import Result, Size, Timing, timed
from .trip_accuracy import dataset_of

PEOPLE = {"small": 3_000, "medium": 20_000, "paper": 95_000}
RANKS = (8, 12, 16, 20)


def _detected(city: City, people: int) -> tuple[Project, Result]:
    """The log is too large to keep, so the project has a piece of it, and the trips of the whole."""
    parts, timings = [], []
    for log in simulate_log_chunks(city, people, 15):
        timings.append(timed(lambda log=log: parts.append(detect_trips(dataset_of(city, log)))))
    travel, project = merge_travel(parts), Project(dataset_of(city, log))
    project.results.put(recipes.trips(project.dataset, project.document.mobilicities), travel)
    total = Timing(sum(each.seconds for each in timings), sum(each.cpu_seconds for each in timings))
    events = travel.people["events"].sum()
    work = f"Trips from {events:,} events at {len(city.towers):,} towers"
    return project, Result(work, total, note=f"{events / total.seconds / 1e6:.0f} million a second")


def _factorised(matrix: Matrix) -> Iterator[Result]:
    rows = matrix.fitted.astype(float)
    for rank in RANKS:
        fit, peer = partial(factorise, matrix, FactorParams(rank=rank)), NMF(rank, random_state=0)
        with warnings.catch_warnings(action="ignore"):
            theirs = timed(partial(peer.fit_transform, rows))
        excess = fit().relative_error * np.linalg.norm(rows.data) / peer.reconstruction_err_ - 1
        work = f"NMF of {rows.shape[0]:,} × {rows.shape[1]:,} at rank {rank}"
        yield Result(work, timed(fit, 2), "scikit-learn's defaults", theirs, f"error {excess:+.3%}")


def _figures(city: City, project: Project) -> Iterator[Result]:
    def draw() -> None:
        model = project.mobilicities.atlas(project.dataset, rank=12)
        combined_map(model), small_multiples(model)

    towers, layers = f"{len(city.towers):,} towers", city.layers()
    yield Result(f"A new rank, 12, to figures, {towers}", timed(draw))
    yield Result(f"A seen rank to figures, {towers}", timed(draw, 3))
    model = project.mobilicities.atlas(project.dataset, rank=12)
    yield Result(
        f"Labels and associations, {towers}",
        timed(lambda: context.associations(model, context.label_towers(model.towers, layers))),
    )
    yield Result(f"Map of Voronoi cells, {towers}", timed(lambda: combined_map(model, cells=True)))


def _brief_people(city: City, people: int) -> Dataset:
    """Five events each, 20 minutes apart, at random towers."""
    rng, ids = np.random.default_rng(0), [f"{number:07d}" for number in range(people)]
    seconds = rng.integers(0, 15 * 86_400, (people, 1)) + 1_722_000_000 + 1200 * np.arange(5)
    rows = {
        "person": pd.Categorical.from_codes(np.arange(people).repeat(5), ids),
        "time": instants(seconds.ravel() * 1_000_000),
        "tower": pd.Categorical.from_codes(
            rng.integers(len(city.towers), size=5 * people), city.towers["tower"]
        ),
    }
    return Dataset(kind="events", rows=pd.DataFrame(rows), towers=city.towers, timezone="UTC")


def run(size: Size) -> Iterator[Result]:
    people, city = PEOPLE[size], simulate_city(towers=990)
    warm = MobilicitiesStudy().atlas(dataset_of(city, simulate_log(city, 100, 3)))
    small_multiples(warm), time_profiles(warm)
    project, detection = _detected(city, people)
    yield detection
    study, travel = project.mobilicities, project.mobilicities.trips(project.dataset)
    yield Result("Waypoints matrix", timed(lambda: waypoints_matrix(travel)))
    yield from _factorised(project.results.get(recipes.matrix(project.dataset, study.settings)))
    yield Result("Survey of ranks 2 to 16", timed(lambda: study.run_survey(project.dataset, 2, 16)))
    yield from _figures(city, project)
    yield Result(
        "Hourly and weekday profiles",
        timed(lambda: time_profiles(project.mobilicities.atlas(project.dataset, rank=12))),
    )
    yield Result(f"Flows of {len(travel.trips):,} trips", timed(lambda: flows(travel)))

    brief = _brief_people(city, {"small": 30_000, "medium": 200_000, "paper": 1_000_000}[size])
    yield Result(
        f"{len(brief.people):,} people of five events, to mobilicities",
        timed(lambda: MobilicitiesStudy().atlas(brief)),
    )
    dense = simulate_city(towers={"small": 3_000, "medium": 10_000, "paper": 29_000}[size])
    project, detection = _detected(dense, people // 5)
    yield detection
    yield from _figures(dense, project)
