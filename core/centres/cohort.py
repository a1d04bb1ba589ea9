"""Everyone's centres, as tables."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from ..compute.parallel import THREADS, Progress, on_threads, unwatched
from ..data.columns import person_offsets
from ..data.dataset import Dataset
from ..stays import find_places
from ..stays.records import Weighting
from . import validation as held_out
from .params import Settings
from .person import Person, people_of
from .rhythm import roles, weekly_profile
from .space import ActivitySpace, space_of
from .stability import confidence
from .weighted_places import Fit

BATCH_PEOPLE, BATCH_ROWS = 100, 500_000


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

    def tables(self) -> dict[str, pd.DataFrame]:
        return {name: table for name, table in vars(self).items() if isinstance(table, pd.DataFrame)}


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
    return merge_cohorts(dataset.map(partial(_fit_part, settings, validate), progress))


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
    places = find_places(dataset, settings.stays, settings.places, settings.filters)
    found, checks = [], []
    for done, person in enumerate(people_of(places, dataset.timezone)):
        progress(done / len(dataset.people))
        found.append((person, space_of(person.places, settings.centres)))
        checks += [held_out.validate(*found[-1])] if validate else []
    stays = places.records.drop(columns="weight").astype({"person": "str"})
    return Cohort(
        settings=settings,
        weighed_by=places.weighed_by,
        people=pd.DataFrame([_summary(*each) for each in found], columns=None if found else ["person", "k"]),
        centres=_stacked(
            [centre_columns(person.without_far_trips(space), space.best) for person, space in found]
        ),
        scores=_stacked([_score_columns(*each) for each in found]),
        left_out=places.left_out,
        removed=places.removed,
        stays=stays if dataset.kind == "fixes" else None,
        validation=pd.DataFrame(checks, columns=held_out.COLUMNS) if validate else None,
    )


def _stacked(people: list[dict[str, Any]]) -> pd.DataFrame:
    names = people[0] if people else ["person"]
    return pd.DataFrame(
        {name: np.concatenate([each[name] for each in people]) if people else [] for name in names}
    )


def _summary(person: Person, space: ActivitySpace) -> dict[str, Any]:
    fit, places, params = space.best, space.cloud, space.params
    return {
        "person": person.id,
        "k": space.k,
        "places": len(places),
        "radius_of_gyration_km": places.radius_km,
        "cover_score": fit.score,
        "confidence": confidence(person, space),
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
        "home_lat": places.lat[0],
        "home_lon": places.lon[0],
    }


def centre_columns(person: Person, fit: Fit) -> dict[str, Any]:
    """One person's rows of centres.csv."""
    return {
        "person": [person.id] * fit.k,
        "centre": np.arange(1, fit.k + 1),
        "lat": fit.positions[0],
        "lon": fit.positions[1],
        "weight": fit.shares,
        "radius_km": np.full(fit.k, fit.radius_km),
        "spread_km": fit.spread_km,
        "role": [""] * fit.k if person.clock is None else roles(weekly_profile(person, fit)),
    }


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
