"""Accuracy on real data, by default and as published: `python -m benchmarks.accuracy [GEOLIFE_FOLDER]`.

The other data is in `../shared`. Each measure takes a project and returns its values by name.
"""

import sys
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd
from sklearn.metrics import normalized_mutual_info_score

from mobilens.core import Dataset, Project, find_places, read
from mobilens.core.data.columns import microseconds
from mobilens.core.mobilicities import recipes
from mobilens.core.mobilicities.model import MobilicityModel
from mobilens.sample_data import simulate_city, simulate_log

from .centres import SHARED
from .trip_accuracy import recovery

DATA = SHARED / "data"
Measures = dict[str, float]


def stops_found(project: Project) -> Measures:
    """Against the stops and travel that OpenPATH's own pipeline finds."""
    settings, episodes = project.centres.settings, pd.read_csv(DATA / "gps/openpath_episodes.csv")
    stays = find_places(project.data(), settings.stays).records
    seconds = {f"stay_{end}": microseconds(stays[end]) / 1e6 for end in ("start", "end")}
    both = episodes.merge(pd.DataFrame({"person": stays["person"].astype("str"), **seconds}), on="person")
    overlap = np.minimum(both["end"], both["stay_end"]) - np.maximum(both["start"], both["stay_start"])
    found = overlap.clip(lower=0).groupby(both["what"]).sum()
    found /= (episodes["end"] - episodes["start"]).groupby(episodes["what"]).sum()
    return {"stop hours found": found["stop"], "travel called a stay": found["travel"]}


def _fitted(project: Project, rank: int) -> tuple[MobilicityModel, Measures]:
    model = project.mobilicities.atlas(project.data(), rank=rank)
    return model, {
        "narrowest mobilicity, 1/Σw²": (1 / np.square(model.weights).sum(axis=1)).min(),
        "people who fit none": model.unled_share,
        "stability": project.results.get(recipes.stability(project.data(), model.settings)),
    }


def spread(project: Project, rank: int) -> Measures:
    return _fitted(project, rank)[1]


def radii(project: Project) -> Measures:
    radius = project.centres.cohort(project.data()).people["radius_of_gyration_km"]
    return {"people with a radius over 60 km": (radius > 60).sum(), "median radius, km": radius.median()}


def bus_routes(project: Project) -> Measures:
    model, measures = _fitted(project, 16)
    route = pd.read_csv(DATA / "gps/austin_routes.csv", index_col="person")["route"]
    routes = route[model.travel.people["person"].iloc[model.matrix.people]]
    information = normalized_mutual_info_score(routes, model.main)
    return {"mutual information with the route": information, "stability": measures["stability"]}


def planted(published: bool, people: int, days: int, seeds: tuple[int, ...] = (21, 22, 23)) -> Measures:
    """4, 7 and 10 corridors among 1,000 towers."""
    cosines = []
    for corridors in (4, 7, 10):
        for seed in seeds:
            city = simulate_city(seed, corridors=corridors)
            log = simulate_log(city, people, days, seed)
            project = project_of(read(log.events, towers=city.towers), published)
            study = project.mobilicities
            cosines.append(recovery(study.trips(project.data()), log, study.matrix_params))
    return {"mean cosine with the truth": np.mean(cosines), "the worst of them": min(cosines)}


def project_of(dataset: Dataset, published: bool = False) -> Project:
    project = Project(dataset)
    project.as_published(published)
    return project


def cases(geolife: Path | None) -> Iterator[tuple[str, Callable[[bool], Measures]]]:
    def on(dataset: Dataset, measure: Callable[[Project], Measures]) -> Callable[[bool], Measures]:
        return lambda published: measure(project_of(dataset, published))

    yield "OpenPATH phones", on(read(DATA / "gps/openpath_fixes.csv"), stops_found)
    if geolife:
        yield "All of GeoLife", on(everyone := read(geolife), radii)
        yield "All of GeoLife, rank 8", on(everyone, partial(spread, rank=8))
    yield "Austin buses, rank 16", on(read(DATA / "gps/austin_buses.csv.gz"), bus_routes)
    yield "Hangzhou towers, rank 6", on(read(DATA / "towers/hangzhou_movr.csv"), partial(spread, rank=6))
    yield "Simulated corridors, 3,000 people, 14 days", partial(planted, people=3000, days=14)
    yield "Simulated corridors, 300 people, 3 days", partial(planted, people=300, days=3)


if __name__ == "__main__":
    print("| data | measure | default | as published |\n|---|---|--:|--:|")
    for data, measure in cases(Path(sys.argv[1]) if sys.argv[1:] else None):
        default, as_published = measure(False), measure(True)
        for row, (name, value) in enumerate(default.items()):
            figures = " | ".join(f"{round(each, 3):.3g}" for each in (value, as_published[name]))
            print(f"| {data * (not row)} | {name} | {figures} |", flush=True)
