"""What the figures of a log share: one frame for every map, and one colour and label for each mobilicity."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from ...data.geo import Ints
from ...mobilicities.model import MobilicityModel
from ...mobilicities.travel import Travel
from .. import marks
from ..colours import GREY, category
from ..figure import BACKDROP, Bounds, Key, Layer

OWN_COLOUR = alt.Color("colour:N", scale=None)
BY_NUMBER = alt.EncodingSortField("mobilicity", op="min")
EVERY_LABEL = alt.Axis(labelLimit=200, labelPadding=8, ticks=False, labelOverlap=False, labelFlush=False)
MOBILICITY_ROWS = alt.Y("label:N", sort=BY_NUMBER, title=None, axis=EVERY_LABEL)
BACKDROP_TOWERS = 3000


def colours(model: MobilicityModel) -> Any:
    return category(model.colours)


def labelled(model: MobilicityModel, table: pd.DataFrame) -> pd.DataFrame:
    """The table with the label and colour of each row's `mobilicity`."""
    which = table["mobilicity"].to_numpy(int) - 1
    return table.assign(label=np.array(model.labels)[which], colour=colours(model)[which])


def with_people(model: MobilicityModel, table: pd.DataFrame) -> pd.DataFrame:
    """For rows that describe a whole mobilicity: the people whom it leads stand behind them."""
    return labelled(model, table).assign(
        people=np.maximum(model.led, 1)[table["mobilicity"].to_numpy(int) - 1]
    )


def legend(model: MobilicityModel) -> tuple[Key, ...]:
    """A label says where its people travel, so it counts them too."""
    entries = zip(model.labels, colours(model), model.led, strict=True)
    return tuple(
        Key(label, str(colour), people=int(led), group=at) for at, (label, colour, led) in enumerate(entries)
    )


def heaviest(values: Any, most: int) -> Ints:
    """The rows of the largest positive values, largest first."""
    return np.argsort(-values, kind="stable")[: min(most, int((values > 0).sum()))]


def frame(travel: Travel) -> Bounds:
    """The same at every rank, so that a map keeps its pan and zoom. It goes round where people are many."""
    seen = travel.towers[travel.towers["people"] > 0]
    busy = marks.bounds_of(seen["lat"], seen["lon"], outliers=0.02, weights=seen["people"] ** 2.0)
    return marks.framing(travel.area, marks.padded(busy, 0.09))


def backdrop(travel: Travel, but: Ints | None = None) -> Layer:
    """Faint towers, which give the city its shape."""
    people = travel.towers["people"].to_numpy().copy()
    people[[] if but is None else but] = 0
    towers = travel.towers.iloc[heaviest(people, BACKDROP_TOWERS)]
    return marks.points(
        BACKDROP, towers["lat"], towers["lon"], people=towers["people"], colour=GREY, size=1.2, opacity=0.4
    )


def period_words(model: MobilicityModel) -> str:
    period = model.matrix.params.period
    return "" if period == "all" else f", {period}"
