"""Do k* centres predict held-out records better than one centre of mass? (The paper's Figure 4.)"""

from typing import Any

import numpy as np
import pandas as pd

from ..data.geo import Floats, unit_vectors
from .occupation import log_occupation
from .person import ENOUGH_RECORDS, Person
from .space import ActivitySpace
from .weighted_places import WeightedPlaces, nearest_centre

REPEATS, TRAIN_SHARE, SIGNIFICANCE = 20, 0.8, 0.01
LOGLIKS = [
    "train_loglik_flexicentric",
    "train_loglik_monocentric",
    "test_loglik_flexicentric",
    "test_loglik_monocentric",
]
MEASURES = [*LOGLIKS, "entropy_ratio"]
P_VALUES = {"p_value": (2, 3), "train_p_value": (0, 1), "train_test_p_value": (0, 2)}
COLUMNS = ["person", "k", *MEASURES, *P_VALUES, "not_split"]
VERDICTS = ("k* centres", "no clear difference", "centre of mass")


def why_not_split(person: Person) -> str:
    if person.only_totals:
        return "the table has one total for each place, not the separate visits"
    if len(person.weight) < ENOUGH_RECORDS:
        return f"fewer than {ENOUGH_RECORDS} records"
    return "only one place" if len(person.places) == 1 else ""


def held_out(person: Person, space: ActivitySpace) -> Floats:
    """A row of `MEASURES` for each random 80/20 split of the records. Likelihoods are means."""
    person, params = person.in_region(space), space.params
    random, count = np.random.default_rng(params.seed), len(person.weight)
    rows = []
    for _ in range(REPEATS):
        trains = random.permutation(count) < round(TRAIN_SHARE * count)
        train, test = person.reweighed(person.weight * trains), person.reweighed(person.weight * ~trains)
        fit = train.fit(space.k, params.trim, params.seed)
        models = [(fit.vectors, fit.shares), (unit_vectors(*train.centre_of_mass)[None], np.ones(1))]
        logliks = [
            part.weight @ log_occupation(part.vectors, *model, train.radius_km)
            for part in (train, test)
            for model in models
        ]
        trained, tested = _entropy(train, fit.vectors), _entropy(test, fit.vectors)
        rows.append([*logliks, tested / trained if trained > 1e-9 else np.nan])
    return np.array(rows)


def _entropy(places: WeightedPlaces, centres: Floats) -> float:
    shares = np.bincount(nearest_centre(places.vectors, centres), places.weight)
    return float(-shares[shares > 0] @ np.log(shares[shares > 0]))


def validate(person: Person, space: ActivitySpace) -> dict[str, Any]:
    """A row of validation.csv: the means over the splits, and Welch's tests between them."""
    from scipy.stats import ttest_ind_from_stats

    row = {"person": person.id, "k": space.k, "not_split": why_not_split(person.in_region(space))}
    if row["not_split"]:
        return row | dict.fromkeys([*MEASURES, *P_VALUES], np.nan)
    splits = np.ma.masked_invalid(held_out(person, space))
    means, deviations = splits.mean(axis=0).filled(np.nan), splits.std(axis=0, ddof=1).filled(np.nan)
    one, other = np.array(list(P_VALUES.values())).T
    with np.errstate(all="ignore"):
        tests = ttest_ind_from_stats(
            means[one], deviations[one], REPEATS, means[other], deviations[other], REPEATS, equal_var=False
        )
    return row | dict(zip(MEASURES, means, strict=True)) | dict(zip(P_VALUES, tests.pvalue, strict=True))


def verdicts(validation: pd.DataFrame, part: str = "test") -> np.ndarray:
    """Which description fits each person's `train` or `test` records significantly better."""
    gain = validation[f"{part}_loglik_flexicentric"] - validation[f"{part}_loglik_monocentric"]
    clear = validation["p_value" if part == "test" else "train_p_value"] < SIGNIFICANCE
    return np.array(VERDICTS)[1 - np.sign(gain.where(clear, 0)).astype(int)]


def tally(validation: pd.DataFrame) -> pd.DataFrame:
    """The paper's Table S4: kind of person, part, verdict, people."""
    split = validation[validation["not_split"] == ""]
    kind = np.where(split["k"] > 1, "polycentric", "monocentric")
    parts = [
        pd.DataFrame({"kind": kind, "part": part, "verdict": verdicts(split, part)})
        for part in ("train", "test")
    ]
    return pd.concat(parts).value_counts().rename("people").reset_index()
