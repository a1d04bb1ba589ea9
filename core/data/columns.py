"""The arrays behind tables that are sorted by person."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from ..errors import MobilensError
from .geo import Ints

MICROSECONDS = 1_000_000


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


def merge_by_person(tables: Sequence[pd.DataFrame]) -> pd.DataFrame:
    """One table sorted by person, from such tables of different people."""
    first, *others = (table["person"].cat.categories for table in tables)
    ids, order = first.append(others).sort_values(return_indexer=True)
    sizes = np.concatenate([np.diff(person_offsets(table)) for table in tables])
    old_start, sizes = (sizes.cumsum() - sizes)[order], sizes[order]
    rows = np.repeat(old_start - (sizes.cumsum() - sizes), sizes) + np.arange(sizes.sum())
    merged = {"person": pd.Categorical.from_codes(np.arange(len(ids), dtype=np.int32).repeat(sizes), ids)}
    for name in tables[0].columns.drop("person"):  # one at a time, to hold only one column twice
        merged[name] = pd.concat([table[name] for table in tables], ignore_index=True).array.take(rows)
    return pd.DataFrame(merged, copy=False)
