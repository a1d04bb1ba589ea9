"""The tables that the command writes and the dashboard exports."""

import numpy as np
import pandas as pd

from .model import MobilicityModel
from .survey import Survey


def summary_table(model: MobilicityModel) -> pd.DataFrame:
    numbers = range(model.rank)
    return pd.DataFrame(
        {
            "mobilicity": np.arange(model.rank) + 1,
            "name": [model.name(each) for each in numbers],
            "note": [model.note(each) for each in numbers],
            "where": model.whereabouts,
            "people": model.led,
            "share": model.led / len(model.main),
            "inherited": [model.is_inherited(each) for each in numbers],
        }
    )


def weights_table(model: MobilicityModel) -> pd.DataFrame:
    """Towers of no weight in a mobilicity have no row. `people` are its members with a waypoint there."""
    mobilicity, row = np.nonzero(model.weights)
    table = model.towers.iloc[row][["tower", "lat", "lon"]].reset_index(drop=True)
    table.insert(0, "mobilicity", mobilicity + 1)
    return table.assign(weight=model.weights[mobilicity, row], people=model.tower_members[mobilicity, row])


def memberships_table(model: MobilicityModel) -> pd.DataFrame:
    """Everyone in the matrix has a row for each mobilicity in which they have weight, or one of weight 0."""
    memberships = model.factors.memberships
    listed = memberships > 0
    listed[:, 0] |= ~listed.any(axis=1)
    row, mobilicity = np.nonzero(listed)
    person = pd.Categorical.from_codes(model.matrix.people[row], dtype=model.travel.trips["person"].dtype)
    return pd.DataFrame(
        {"person": person, "mobilicity": mobilicity + 1, "weight": memberships[row, mobilicity]}
    )


def export_tables(model: MobilicityModel, survey: Survey | None = None) -> dict[str, pd.DataFrame]:
    """Every table by name. Each row names a `person`, or counts its `people`."""
    tables = {
        "mobilicities": weights_table(model),
        "mobilicity_summary": summary_table(model),
        "memberships": memberships_table(model),
        "trips": model.travel.during(model.matrix.params.period).trips,
    }
    if survey:
        tables["ranks"] = survey.ranks.assign(people=survey.people)
    return tables
