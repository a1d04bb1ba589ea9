"""Parquet, GeoParquet, and pandas frames handed over in Python."""

import json
from collections.abc import Iterator
from pathlib import Path, PurePosixPath
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet
import shapely

from ..params import ReadParams
from .files import File
from .table import Table, Tally, held


def read_parquet(file: File, _: ReadParams) -> Table:
    def opened() -> Any:
        return pa.BufferReader(file.whole()) if file.packed else pa.OSFile(str(file.path))

    with opened() as source:
        parquet = pa.parquet.ParquetFile(source)
        schema, types = parquet.schema_arrow, {column.physical_type for column in parquet.schema}
    geo = json.loads((schema.metadata or {}).get(b"geo", "{}"))
    systems = {name: each.get("crs") for name, each in geo.get("columns", {}).items() if name in schema.names}
    stored, crs = _exposed(schema.names, systems, geo.get("primary_column"))

    def scan(columns: list[str], _: Tally) -> Iterator[pa.Table]:
        wanted = [stored[name] for name in columns]
        with opened() as source:
            parquet = pa.parquet.ParquetFile(source, coerce_int96_timestamp_unit="us")
            for batch in parquet.iter_batches(250_000, columns=wanted):
                yield pa.Table.from_batches([batch]).select(wanted).rename_columns(columns)

    return Table(
        file=file,
        format="Parquet",
        columns=list(stored) if systems else schema.names,
        scan=scan,
        crs=json.dumps(crs) if isinstance(crs, dict) else crs or "",
        timezone="UTC" if "INT96" in types else "",  # as Spark and Hive write it
    )


def _exposed(names: list[str], systems: dict[str, Any], primary: str | None) -> tuple[dict[str, str], Any]:
    """The stored name of each column, with the main geometry as `geometry`, and that one's CRS.

    A table has one CRS, so a geometry in another is left out.
    """
    if not systems:
        return {name: name for name in names}, None
    primary = next(name for name in (primary, "geometry", *systems) if name and name in systems)
    crs, renamed = systems[primary], {"geometry": "other geometry", primary: "geometry"}
    return {renamed.get(name, name): name for name in names if systems.get(name, crs) == crs}, crs


def from_frame(
    frame: pd.DataFrame, file: File | None = None, format: str = "data frame", **known: Any
) -> Table:
    """A frame or a GeoDataFrame, whose geometry becomes a column of WKB."""
    if any(name is not None and name not in frame.columns for name in frame.index.names):
        frame = frame.reset_index()
    columns, systems = {}, {}
    for name, column in frame.items():
        if column.dtype.name == "geometry":
            columns[str(name)] = pa.array(shapely.to_wkb(column.to_numpy()), pa.binary())
            systems[str(name)] = column.array.crs
        else:
            columns[str(name)] = pa.array(column.astype("str") if column.dtype == object else column)
    stored, crs = _exposed(list(columns), systems, str(getattr(frame, "active_geometry_name", "")))
    rows = pa.table({name: columns[each] for name, each in stored.items()})
    file = file or File(Path(), PurePosixPath("data"))
    return held(file, format, rows, crs=crs.to_wkt() if crs else "", **known)
