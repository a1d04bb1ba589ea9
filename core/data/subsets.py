"""Some of a dataset's people, as a dataset of their own. People are independent, so results agree."""

from dataclasses import replace

import numpy as np
import pandas as pd

from .dataset import Dataset, codes, person_number


def people_between(dataset: Dataset, first: int, end: int) -> Dataset:
    """The people numbered from `first` up to `end`."""
    people = codes(dataset.rows["person"])
    bounds = np.array([first, end - 1], dtype=people.dtype)
    rows = dataset.rows.iloc[np.searchsorted(people, bounds[0]) : np.searchsorted(people, bounds[1], "right")]
    person = pd.Categorical.from_codes(codes(rows["person"]) - bounds[0], dataset.people[first:end])
    return replace(dataset, rows=rows.assign(person=person).reset_index(drop=True))


def one_person(dataset: Dataset, person: str) -> Dataset:
    number = person_number(dataset.people, person)
    return people_between(dataset, number, number + 1)
