"""Result tables written as CSV: text stays text, and nothing half-written is left behind."""

import json
import tempfile
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import duckdb
import pandas as pd

from ..errors import MobilensError
from ..version import VERSION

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
        relation.write_csv(str(path.resolve()), timestamp_format="%Y-%m-%dT%H:%M:%SZ")


@contextmanager
def staging(folder: Path) -> Iterator[Path]:
    """A scratch folder inside `folder`; its files move into place only if the block finishes."""
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=".unfinished-", dir=folder) as scratch:
        yield Path(scratch)
        for file in sorted(Path(scratch).iterdir()):
            file.replace(folder / file.name)


def write_results(
    folder: Path,
    command: str,
    tables: Mapping[str, pd.DataFrame],
    settings: Mapping[str, Any],
    *,
    inputs: Iterable[Path] = (),
) -> None:
    """Write each table as NAME.csv and then COMMAND.json, which lists them with their settings.

    Tables listed by an earlier run of the command and not written now are removed, so that the
    folder never mixes two runs.
    """
    files = [f"{name}.csv" for name in tables]
    record = folder / f"{command}.json"
    sources = {path.resolve() for path in inputs}
    for target in [record, *(folder / file for file in files)]:
        if target.resolve() in sources:
            raise MobilensError(f"{target} is an input and would be overwritten. Choose another --out.")
    earlier = _listed_files(record)
    with staging(folder) as scratch:
        for file, table in zip(files, tables.values(), strict=True):
            write_csv(table, scratch / file)
        record.unlink(missing_ok=True)
        for old in folder.glob("*.csv"):
            if old.name in earlier and old.resolve() not in sources:
                old.unlink()
    with staging(folder) as scratch:
        summary = {"mobilens": VERSION, "files": files, **settings}
        (scratch / record.name).write_text(json.dumps(summary, indent=2, default=str), encoding="utf-8")


def _listed_files(record: Path) -> list[str]:
    try:
        return json.loads(record.read_bytes())["files"]
    except FileNotFoundError:
        return []
    except (ValueError, KeyError, TypeError) as error:
        raise MobilensError(f"{record} is not from Mobilens and would be overwritten.") from error
