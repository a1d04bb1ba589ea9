"""Parquet, GeoParquet, and pandas frames handed over in Python."""

import json
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import pandas as pd
import pyarrow as pa
import pyarrow.parquet

from ..params import ReadParams
from .files import File
from .table import Table, Tally, held


def read_parquet(file: File, _: ReadParams) -> Table:
    with file.path.open("rb") as stream:
        schema = pa.parquet.read_schema(stream)
    geo = json.loads((schema.metadata or {}).get(b"geo", "{}"))
    crs = geo["columns"][geo["primary_column"]].get("crs") if geo else None

    def scan(columns: list[str], _: Tally) -> Iterator[pa.Table]:
        with pa.OSFile(str(file.path)) as source:
            for batch in pa.parquet.ParquetFile(source).iter_batches(250_000, columns=columns):
                yield pa.Table.from_batches([batch]).select(columns)

    stored = json.dumps(crs) if isinstance(crs, dict) else crs or ""
    return Table(file=file, format="Parquet", columns=schema.names, scan=scan, crs=stored)


def from_frame(frame: pd.DataFrame, file: File | None = None, format: str = "data frame") -> Table:
    """A frame or a GeoDataFrame, whose geometry becomes a column of WKB."""
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    columns, crs = {}, ""
    for name, column in frame.items():
        if column.dtype.name == "geometry":
            columns["geometry"] = pa.array(column.to_wkb(), pa.binary())
            crs = column.crs.to_wkt() if column.crs else ""
        else:
            columns[str(name)] = pa.array(column.astype("str") if column.dtype == object else column)
    return held(file or File(Path(), PurePosixPath("data")), format, pa.table(columns), crs=crs)
