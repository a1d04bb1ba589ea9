"""The checked tables that every analysis starts from."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np
import pandas as pd

from ..errors import MobilensError
from .geo import Ints
from .import_report import ImportReport

Kind = Literal["fixes", "stays", "places", "check-ins", "events"]

MICROSECONDS = 1_000_000
PLACES_PER_PERSON = 100_000


@dataclass(frozen=True, eq=False, kw_only=True)
class Dataset:
    """People's records of one kind, clean and sorted by person, then time.

    | kind             | columns of `rows`                                    |
    |------------------|------------------------------------------------------|
    | fixes, check-ins | person, time, lat, lon                               |
    | stays            | person, start, end, lat, lon                         |
    | places           | person, lat, lon, weight                             |
    | events           | person, time, tower                                  |

    `person` is a categorical of text with sorted categories, each of which has rows. Times are
    `datetime64[us, UTC]`. A place may repeat: each row is one record of it. Events come with
    `towers` (tower, lat, lon, and optionally name and indoor), whose rows the codes of the
    categorical `tower` index.
    """

    kind: Kind
    rows: pd.DataFrame = field(repr=False)
    timezone: str
    towers: pd.DataFrame | None = field(default=None, repr=False)
    name: str = "data"
    simulated: bool = False
    report: ImportReport | None = field(default=None, repr=False)

    @property
    def people(self) -> pd.Index:
        return self.rows["person"].cat.categories


def codes(column: pd.Series) -> np.ndarray:
    """The dense integers behind a categorical column, not copied."""
    return column.array.codes


def microseconds(times: pd.Series) -> Ints:
    """Instants as integers since 1970, not copied."""
    return times.array.as_unit("us").asi8 if times.dt.unit != "us" else times.array.asi8


def instants(values: Ints) -> pd.DatetimeIndex:
    """The inverse of `microseconds`."""
    return pd.DatetimeIndex(values, dtype="datetime64[us, UTC]")


def person_offsets(table: pd.DataFrame) -> Ints:
    """Where each person's rows begin in a table sorted by person, and where the last ones end."""
    people = codes(table["person"])
    starts = np.searchsorted(people, np.arange(len(table["person"].cat.categories), dtype=people.dtype))
    return np.append(starts, len(table))


def person_number(ids: pd.Index, person: str) -> int:
    if person not in ids:
        raise MobilensError(f"There is no person with the id {person!r}.")
    return ids.get_loc(person)


def rows_of(table: pd.DataFrame, person: str) -> pd.DataFrame:
    """One person's rows of a table sorted by person."""
    people = codes(table["person"])
    code = people.dtype.type(person_number(table["person"].cat.categories, person))
    return table.iloc[np.searchsorted(people, code, "left") : np.searchsorted(people, code, "right")]
