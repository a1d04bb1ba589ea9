"""Everyone's centres, as tables."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields, replace
from functools import cached_property, partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ..compute.parallel import THREADS, Progress, on_threads, unwatched
from ..data.area import EVERYWHERE, Area, area_of
from ..data.columns import person_offsets
from ..data.dataset import Dataset
from ..data.layers import ContextLayer
from ..data.place_names import city_names, named_rows, place_names
from ..stays.records import Weighting, hours
from . import validation as held_out
from .home import Home, home_of
from .params import Settings
from .person import Person, find_people
from .regions import MOST_REGIONS
from .rhythm import roles
from .space import ActivitySpace, space_of
from .stability import TOO_LITTLE, confidence
from .weighted_places import Fit

BATCH_PEOPLE, BATCH_ROWS = 100, 500_000
NOBODY = pd.DataFrame(columns=["person", "k", "confidence", "home_lat", "home_lon"])


@dataclass(frozen=True, eq=False, kw_only=True)
class Cohort:
    """Tables sorted by person; docs/commands.md lists their columns."""

    settings: Settings
    weighed_by: Weighting
    people: pd.DataFrame = field(repr=False)
    centres: pd.DataFrame = field(repr=False)
    scores: pd.DataFrame = field(repr=False)
    left_out: pd.DataFrame = field(repr=False)
    removed: pd.DataFrame = field(repr=False)
    stays: pd.DataFrame | None = field(default=None, repr=False)
    validation: pd.DataFrame | None = field(default=None, repr=False)
    regions: pd.DataFrame | None = field(default=None, repr=False)
    area: Area = EVERYWHERE

    def tables(self) -> dict[str, pd.DataFrame]:
        held = {each.name: getattr(self, each.name) for each in fields(self)}
        return {name: table for name, table in held.items() if isinstance(table, pd.DataFrame)}

    @cached_property
    def residents(self) -> pd.DataFrame:
        """The `people` whose home is in the study area."""
        return self.people[self.people["in_study_area"]] if self.area else self.people

    @cached_property
    def counted(self) -> pd.DataFrame:
        """The residents whom shares and groups are about: by default, those with enough data."""
        people = self.residents
        return people if self.settings.centres.count_thin else people[people["confidence"] != TOO_LITTLE]

    @cached_property
    def resident_centres(self) -> pd.DataFrame:
        return self.centres[self.centres["person"].isin(self.residents["person"])]

    def named(self, zones: ContextLayer | None = None) -> "Cohort":
        """With the centres named after these zones, or else after the nearest neighbourhoods."""
        if self.centres.empty:
            return self
        names = place_names(self.centres["lat"], self.centres["lon"], zones)
        return replace(self, centres=named_rows(self.centres, names))


def fit_cohort(
    dataset: Dataset,
    settings: Settings = Settings(),
    *,
    validate: bool = False,
    progress: Progress = unwatched,
) -> Cohort:
    """Find everyone's stays, places and centres, on all cores.

    Args:
        dataset: Data of any kind.
        settings: Those of stays, places, filters and centres.
        validate: Whether to test each person's centres on held-out records too.
        progress: Told the share that is done. An exception raised from it cancels the run.

    Returns:
        The tables of `mobilens centres`, as attributes: `people`, `centres`, `scores` and so on.

    Example:
        >>> cohort = fit_cohort(read("sample_data/simulated_gps.parquet"))
        >>> len(cohort.people)
        60
    """
    cohort = merge_cohorts(dataset.map(partial(_fit_part, settings, validate), progress))
    area, people, regions = area_of(dataset, settings.filters.area), cohort.people, cohort.regions
    assert regions is not None
    people = people.assign(
        in_study_area=area.contains(people["home_lat"].astype(float), people["home_lon"].astype(float))
    )
    cohort = replace(cohort, area=area, people=people, regions=named_regions(regions)).named()
    inside = cohort.centres["person"].isin(cohort.residents["person"])
    return replace(cohort, centres=cohort.centres.assign(in_study_area=inside))


def _fit_part(settings: Settings, validate: bool, part: Dataset, progress: Progress) -> Cohort:
    offsets, count = person_offsets(part.rows), len(part.people)
    by_people = np.arange(0, count, min(BATCH_PEOPLE, -(-count // (8 * THREADS))))
    by_rows = np.searchsorted(offsets, np.arange(0, offsets[-1], BATCH_ROWS))
    spans = list(pairwise(np.unique([*by_people, *by_rows, count])))

    def fit_span(span: tuple[int, int], advance: Progress) -> Cohort:
        return _fit_batch(part.people_between(*span), settings, validate, advance)

    return merge_cohorts(list(on_threads(fit_span, spans, progress)))


def merge_cohorts(cohorts: Sequence[Cohort]) -> Cohort:
    """One cohort from cohorts of different people."""
    merged = {}
    for name in cohorts[0].tables():
        tables = [getattr(cohort, name) for cohort in cohorts]
        table = pd.concat([each for each in tables if len(each)] or tables[:1], ignore_index=True)
        if name == "removed":
            merged[name] = table.groupby("filter", sort=False, as_index=False).sum()
        else:
            merged[name] = table.sort_values("person", kind="stable", ignore_index=True)
    return replace(cohorts[0], **merged)


def _fit_batch(dataset: Dataset, settings: Settings, validate: bool, progress: Progress) -> Cohort:
    """A few people, on one thread."""
    places, everyone = find_people(dataset, settings.stays, settings.places, settings.filters)
    people, centres, scores, regions, checks = [], [], [], [], []
    for done, person in enumerate(everyone):
        progress(done / len(dataset.people))
        space = space_of(person.places, settings.centres)
        home = home_of(near := person.in_region(space), settings.centres)
        people.append(_summary(person, space, home, confidence(near, space)))
        centres.append(centre_columns(near, space.best, home))
        scores.append(_score_columns(person, space))
        regions += [region_columns(person, space)] if space.regions.any() else []
        checks += [held_out.validate(person, space)] if validate else []
    return Cohort(
        settings=settings,
        weighed_by=places.weighed_by,
        people=pd.DataFrame(people) if people else NOBODY,
        centres=_stacked(centres),
        scores=_stacked(scores),
        left_out=places.left_out,
        removed=places.removed,
        stays=_stay_rows(places.records) if "inferred" in places.records else None,
        validation=pd.DataFrame(checks, columns=held_out.COLUMNS) if validate else None,
        regions=_stacked(regions).reindex(columns=["person", "region", "lat", "lon", "share"]),
    )


def _stay_rows(records: pd.DataFrame) -> pd.DataFrame:
    inferred = hours(records) * records["inferred"]
    stays = records.drop(columns=["weight", "inferred"]).astype({"person": "str"})
    return stays.assign(observed_hours=(hours(records) - inferred).round(4), inferred_hours=inferred.round(4))


def _stacked(people: list[dict[str, Any]]) -> pd.DataFrame:
    names = people[0] if people else ["person"]
    return pd.DataFrame(
        {name: np.concatenate([each[name] for each in people]) if people else [] for name in names}
    )


def _summary(person: Person, space: ActivitySpace, home: Home, how_sure: str) -> dict[str, Any]:
    fit, places, params = space.best, space.cloud, space.params
    return {
        "person": person.id,
        "k": space.k,
        "places": len(places),
        "radius_of_gyration_km": places.radius_km,
        "cover_score": fit.score,
        "confidence": how_sure,
        "cover_score_one_centre": (space.fits.get(1) or places.fit(1, params.trim, params.seed)).score,
        "cover_score_plain_kmeans": places.fit(space.k, 1, params.seed).score,
        "between_centres_km": fit.apart_km.sum() / (fit.k * (fit.k - 1)) if fit.k > 1 else np.nan,
        "around_centres_km": np.sqrt(places.weight @ fit.distance_km**2),
        "far_share": space.far_share,
        "radius_with_far_trips_km": space.everywhere.radius_km,
        "records": len(person.weight),
        "days": person.days if person.clock is not None else np.nan,
        "coverage": person.coverage,
        "references": space.gaps.references,
        "weighed_by": person.weighed_by,
        "home_lat": home.lat,
        "home_lon": home.lon,
        "home_from": home.known_by,
        "inferred_share": person.inferred,
    }


def centre_columns(person: Person, fit: Fit, home: Home | None) -> dict[str, Any]:
    """One person's rows of centres.csv."""
    return {
        "person": [person.id] * fit.k,
        "centre": np.arange(1, fit.k + 1),
        "lat": fit.positions[0],
        "lon": fit.positions[1],
        "weight": fit.shares,
        "radius_km": np.full(fit.k, fit.radius_km),
        "spread_km": fit.spread_km,
        "role": roles(person, fit, home),
    }


def region_columns(person: Person, space: ActivitySpace) -> dict[str, Any]:
    """One person's rows of regions.csv. Each lies at its heaviest place."""
    numbers, heaviest = np.unique(space.regions, return_index=True)
    return {
        "person": [person.id] * len(numbers),
        "region": numbers + 1,
        "lat": space.everywhere.lat[heaviest],
        "lon": space.everywhere.lon[heaviest],
        "share": np.bincount(space.regions, space.everywhere.weight),
    }


def named_regions(regions: pd.DataFrame) -> pd.DataFrame:
    names = np.where(
        regions["region"] < MOST_REGIONS, city_names(regions["lat"], regions["lon"]), "Elsewhere"
    )
    return named_rows(regions, names.tolist())


def _score_columns(person: Person, space: ActivitySpace) -> dict[str, Any]:
    gaps = space.gaps
    return {
        "person": [person.id] * len(gaps.ks),
        "k": np.array(gaps.ks),
        "cover_score": gaps.scores,
        "reference_mean": gaps.means,
        "reference_sd": gaps.deviations,
        "gap": gaps.gaps,
    }
