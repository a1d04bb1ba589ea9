"""Tables for spreadsheets, in which text stays text."""

from codecs import BOM_UTF8
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ..compute.parallel import on_threads, unwatched

BATCH_ROWS = 100_000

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


def _quoted(text: pa.Array) -> pa.Array:
    """Only where CSV needs it."""
    needed = pc.match_substring_regex(text, r'[",\r\n]')
    if not pc.any(needed).as_py():
        return text
    return pc.if_else(
        needed, pc.binary_join_element_wise('"', pc.replace_substring(text, '"', '""'), '"', ""), text
    )


def _cells(values: pa.Array) -> pa.Array:
    """Arrow's own writer would quote all text, leave the T out of times, and turn 1.0 into a whole number."""
    if pa.types.is_timestamp(values.type):
        text = pc.floor_temporal(values, unit="second").cast(pa.timestamp("s")).cast(pa.string())
        return pc.binary_join_element_wise(pc.binary_replace_slice(text, 10, 11, "T"), "Z", "")
    text = values.cast(pa.string())
    if pa.types.is_floating(values.type):
        whole = pc.ascii_is_decimal(pc.ascii_ltrim(text, "-"))
        return pc.binary_join_element_wise(text, pc.if_else(whole, ".0", ""), "")
    return text if pa.types.is_integer(values.type) else _quoted(text)


def _lines(columns: list[pa.Array]) -> pa.Buffer:
    rows = pc.binary_join_element_wise(*map(_cells, columns), ",", null_handling="replace")
    lines = pc.binary_join_element_wise(rows, "\n", "")
    return pc.binary_join(pa.ListArray.from_arrays([0, len(lines)], lines), "")[0].as_buffer()


def write_csv(table: pd.DataFrame, path: Path, *, for_excel: bool = False) -> None:
    """Write UTF-8 CSV with ISO 8601 times in UTC. Excel on Windows shows accents only after a BOM."""
    safe = pa.Table.from_pandas(without_zones(for_spreadsheets(table)), preserve_index=False)
    batches = [batch.columns for batch in safe.to_batches(BATCH_ROWS) if len(batch)]
    with path.open("wb") as file:
        file.write(BOM_UTF8 * for_excel)
        file.write(_lines([pa.array([name]) for name in safe.column_names]))
        file.writelines(on_threads(lambda columns, _: _lines(columns), batches, unwatched))
