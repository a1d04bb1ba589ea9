"""Whether files that were given together belong together."""

import numpy as np
import pandas as pd

from ...data.geo import distance_km, mean_position
from ..clean.clashes import TOWN_KMH, clashes
from ..limits import NeedsSetting
from ..readers.sources import FILE
from .plan import Plan
from .sample import Sample

CITY_KM, APART_KM = 100, 200


def check_together(plans: list[Plan], samples: list[Sample]) -> None:
    """Of the files that name their people. With a person in each file, people may live anywhere."""
    tables = [
        _rows(plan, sample)
        for plan, sample in zip(plans, samples, strict=True)
        if plan.people.columns and len(sample)
    ]
    rows = pd.concat(tables) if tables else None
    if rows is None or rows["file"].nunique() < 2:
        return
    if doubt := _colliding_ids(plans[0], rows) or _two_cities(rows):
        answers = {
            "different people in each file": {"files_hold": "different-people"},
            "one set of people": {"files_hold": "same-people"},
        }
        raise NeedsSetting(
            f"{doubt} Do the files belong together? If not, open one at a time.",
            "files_hold",
            "",
            answers=answers,
        )


def _rows(plan: Plan, sample: Sample) -> pd.DataFrame:
    source = plan.source
    number = source.sample[FILE].to_numpy()[sample.rows]
    first, *others = (source.cells(name).take(sample.rows).to_pandas() for name in plan.people.columns)
    files = [table.file for table in source.tables]
    return pd.DataFrame(
        {
            "person": first.str.cat(others, "-") if others else first,
            "file": np.array([str(each.path) + f"{id(source)}/{at}" for at, each in enumerate(files)])[
                number
            ],
            "name": np.array([str(each.name) for each in files])[number],
            "loose": np.array([each.named_by_user for each in files])[number],
            **{name: getattr(sample, name) for name in ("start", "end", "lat", "lon")},
        }
    )


def _colliding_ids(plan: Plan, rows: pd.DataFrame) -> str:
    """Keeping the files apart must rid them of far more clashes than a random split does."""
    shared = rows[rows.groupby("person")["file"].transform("nunique") > 1]
    shared = shared.assign(chance=np.random.default_rng(0).permutation(shared["file"].to_numpy()))

    def count(*by: str) -> float:
        ordered = shared.assign(group=shared.groupby(list(by)).ngroup()).sort_values(["group", "start"])
        group, start, end, lat, lon = (
            ordered[name].to_numpy() for name in ("group", "start", "end", "lat", "lon")
        )
        return clashes(plan.kind, group, start, end, lat, lon, TOWN_KMH)

    few = max(0.05 * len(shared), 1)
    if (
        plan.kind == "places"
        or count("person") <= few
        or 4 * count("person", "file") > count("person", "chance")
    ):
        return ""
    person = shared["person"].mode()[0]
    first, second = shared[shared["person"] == person].drop_duplicates("file")["name"][:2]
    return f"Some ids, such as {person} in {first} and {second}, are in two places at once."


def _two_cities(rows: pd.DataFrame) -> str:
    cities = []
    for _, own in rows.groupby("file", sort=False) if rows["person"].nunique() > 1 else ():
        middle = mean_position(own["lat"], own["lon"])
        compact = np.quantile(distance_km(own["lat"], own["lon"], *middle), 0.9) < CITY_KM
        if compact and (own["loose"].iloc[0] or own["person"].nunique() > 1):
            cities.append((own["name"].iloc[0], middle))
    for name, middle in cities[1:]:
        if (km := float(distance_km(*middle, *cities[0][1]))) > APART_KM:
            return f"{cities[0][0]} and {name} lie {km:,.0f} km apart."
    return ""
