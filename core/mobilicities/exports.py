"""The tables that the command writes and the dashboard exports."""

import numpy as np
import pandas as pd

from ..data.dataset import Dataset
from .model import Atlas
from .study import MobilicitiesStudy


def summary_table(atlas: Atlas) -> pd.DataFrame:
    numbers = range(atlas.rank)
    return pd.DataFrame(
        {
            "mobilicity": np.arange(atlas.rank) + 1,
            "name": [atlas.name(each) for each in numbers],
            "note": [atlas.note(each) for each in numbers],
            "where": atlas.whereabouts,
            "people": atlas.led,
            "share": atlas.led / len(atlas.main),
        }
    )


def weights_table(atlas: Atlas) -> pd.DataFrame:
    """Towers of no weight in a mobilicity have no row. `people` are its members with a waypoint there."""
    mobilicity, row = np.nonzero(atlas.weights)
    table = atlas.towers.iloc[row][["tower", "lat", "lon"]].reset_index(drop=True)
    table.insert(0, "mobilicity", mobilicity + 1)
    return table.assign(weight=atlas.weights[mobilicity, row], people=atlas.tower_members[mobilicity, row])


def memberships_table(atlas: Atlas) -> pd.DataFrame:
    """Everyone in the matrix has a row for each mobilicity in which they have weight, or one of weight 0."""
    memberships = atlas.factors.memberships
    listed = memberships > 0
    listed[:, 0] |= ~listed.any(axis=1)
    row, mobilicity = np.nonzero(listed)
    person = pd.Categorical.from_codes(atlas.matrix.people[row], dtype=atlas.travel.trips["person"].dtype)
    return pd.DataFrame(
        {"person": person, "mobilicity": mobilicity + 1, "weight": memberships[row, mobilicity]}
    )


def export_tables(study: MobilicitiesStudy, dataset: Dataset | None) -> dict[str, pd.DataFrame]:
    """Every table by name. Each row names a `person`, or counts its `people`."""
    atlas = study.atlas(dataset)
    tables = {
        "mobilicities": weights_table(atlas),
        "mobilicity_summary": summary_table(atlas),
        "memberships": memberships_table(atlas),
        "trips": atlas.travel.trips,
    }
    if survey := study.survey:
        tables["ranks"] = survey.ranks.assign(people=survey.people)
    return tables
