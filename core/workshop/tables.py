"""Tables for spreadsheets, in which text stays text."""

import errno
import os
from pathlib import Path

import duckdb
import pandas as pd

from ..errors import NO_ROOM

# An apostrophe is escaped too, or `'=a` and `=a` would come out as one id.
FORMULA_START = r"^('*[=+\-@\t\r])"


def _as_text(values: pd.Index) -> pd.Index:
    return values.str.replace(FORMULA_START, r"'\1", regex=True)


def for_spreadsheets(table: pd.DataFrame) -> pd.DataFrame:
    """The table with an apostrophe before any text that a spreadsheet would run as a formula."""
    safe = table.copy(deep=False)
    for name, column in table.items():
        if isinstance(column.dtype, pd.CategoricalDtype):
            if pd.api.types.is_string_dtype(column.cat.categories):
                safe[name] = column.cat.rename_categories(_as_text(column.cat.categories))
        elif pd.api.types.infer_dtype(column) == "string":
            safe[name] = _as_text(pd.Index(column, dtype="str")).array
    return safe.set_axis(_as_text(safe.columns.astype("str")), axis="columns")


def without_zones(table: pd.DataFrame) -> pd.DataFrame:
    """The table with its instants as plain UTC times, for formats that hold no zone."""
    return table.assign(
        **{name: table[name].dt.tz_convert(None) for name in table.select_dtypes("datetimetz")}
    )


def write_csv(table: pd.DataFrame, path: Path) -> None:
    """Write UTF-8 CSV with ISO 8601 times in UTC."""
    with duckdb.connect() as database:
        relation = database.from_df(without_zones(for_spreadsheets(table)))
        try:
            relation.write_csv(str(path.resolve()), timestamp_format="%Y-%m-%dT%H:%M:%SZ")
        except duckdb.IOException as error:  # which tells the system's error only in words
            code = next((code for code in NO_ROOM if os.strerror(code) in str(error)), errno.EIO)
            raise OSError(code, str(error), str(path)) from error
