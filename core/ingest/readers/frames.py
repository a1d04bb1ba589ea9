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
    names, main = _in_one_system(schema.names, systems, geo.get("primary_column"))
    crs = systems.get(main)

    def scan(columns: list[str], _: Tally) -> Iterator[pa.Table]:
        with opened() as source:
            parquet = pa.parquet.ParquetFile(source, coerce_int96_timestamp_unit="us")
            for batch in parquet.iter_batches(250_000, columns=columns):
                yield pa.Table.from_batches([batch]).select(columns)

    return Table(
        file=file,
        format="Parquet",
        columns=names,
        geometry=main,
        scan=scan,
        crs=json.dumps(crs) if isinstance(crs, dict) else crs or "",
        timezone="UTC" if "INT96" in types else "",  # as Spark and Hive write it
    )


def _in_one_system(names: list[str], systems: dict[str, Any], primary: str | None) -> tuple[list[str], str]:
    """The columns and the main geometry. A table has one CRS, so a geometry in another is left out."""
    main = next((name for name in (primary, "geometry", *systems) if name and name in systems), "")
    return [name for name in names if name not in systems or systems[name] == systems[main]], main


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
    names, main = _in_one_system(list(columns), systems, str(getattr(frame, "active_geometry_name", "")))
    renamed, crs = {"geometry": "other geometry", main: "geometry"} if main else {}, systems.get(main)
    rows = pa.table({renamed.get(name, name): columns[name] for name in names})
    file = file or File(Path(), PurePosixPath("data"))
    return held(file, format, rows, crs=crs.to_wkt() if crs else "", **known)
