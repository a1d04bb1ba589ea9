"""GeoPackages and shapefiles through GDAL, and GeoJSON.

GDAL picks a driver by content, and some drivers follow links to other files or to URLs. So it sees
only copies whose first bytes are the expected format's, and GeoJSON never reaches it.
"""

import json
import shutil
from typing import Any

import pandas as pd
import pyarrow as pa
import shapely

from ...compute.temporary import TemporaryFolder
from ...errors import MobilensError
from ..limits import NeedsSetting, NotData
from ..params import ReadParams
from .decoding import encoding_of, encoding_question
from .files import File
from .frames import from_frame
from .table import Table, held


def chosen_layer(file: File, names: list[str], params: ReadParams) -> str:
    if params.layer in names:
        return params.layer
    if len(names) == 1:
        return names[0]
    raise NeedsSetting(f"{file.name} holds several tables: {', '.join(names)}.", "layer", "NAME", names)


def read_geopackage(file: File, params: ReadParams) -> Table:
    import pyogrio

    _expect(file, b"SQLite format 3\0", "GeoPackage")
    with TemporaryFolder() as folder:
        with file.open() as source, (copy := folder / "layer.gpkg").open("wb") as target:
            shutil.copyfileobj(source, target)
        layers = dict(pyogrio.list_layers(copy))
        if not layers:
            raise NotData(f"{file.name} has no points, lines, areas or tables.")
        names = [name for name, shape in layers.items() if shape or name == params.layer] or list(layers)
        name = chosen_layer(file, names, params)
        try:
            frame = pyogrio.read_dataframe(copy, layer=name, use_arrow=True)
        except (NotImplementedError, shapely.errors.GEOSException):  # only the slower way straightens curves
            frame = pyogrio.read_dataframe(copy, layer=name, use_arrow=False)
    return from_frame(frame, file, "GeoPackage", layers=tuple(layers))


def read_shapefile(file: File, params: ReadParams, beside: list[File]) -> Table:
    import pyogrio

    if file.packed:
        raise MobilensError(f"{file.name} is packed alone. Zip the shapefile's unpacked parts together.")
    _expect(file, b"\0\0\x27\x0a", "shapefile")
    parts = {
        each.suffix: each.path for each in beside if each.name.with_suffix("") == file.name.with_suffix("")
    }
    with TemporaryFolder() as folder:
        for suffix in (".shp", ".shx", ".dbf", ".prj", ".cpg"):
            if (part := parts.get(suffix, file.path.with_suffix(suffix))).is_file():
                shutil.copyfile(part, folder / f"layer{suffix}")
            elif suffix in (".shx", ".dbf"):
                raise MobilensError(
                    f"{file.name} lacks its {suffix} file. Zip the shapefile's parts together."
                )
        encoding = None
        if params.encoding or pyogrio.read_info(folder / "layer.shp")["encoding"] != "UTF-8":  # none stated
            table = (folder / "layer.dbf").read_bytes()
            records = table[int.from_bytes(table[8:10], "little") :].replace(b"\0", b" ")
            encoding = encoding_of(b" ".join(records.split()), file, params.encoding)
        try:
            frame = pyogrio.read_dataframe(folder / "layer.shp", use_arrow=True, encoding=encoding)
            for _, column in frame.select_dtypes("str").items():
                pa.array(column).validate(full=True)
        except (UnicodeError, pa.ArrowInvalid) as error:
            raise encoding_question(file) from error
    return from_frame(frame, file, "shapefile")


def _expect(file: File, start: bytes, format: str) -> None:
    if file.head(len(start)) != start:
        raise MobilensError(f"{file.name} is not a {format}.")


def from_geojson(file: File, document: dict[str, Any]) -> Table:
    features = document.get("features", [document if "geometry" in document else {"geometry": document}])
    properties = pd.DataFrame([feature.get("properties") or {} for feature in features], dtype=object)
    columns = {str(name): _typed(column) for name, column in properties.items()}
    shapes = [json.dumps(feature["geometry"]) if feature.get("geometry") else None for feature in features]
    columns["geometry"] = pa.array(
        shapely.to_wkb(shapely.from_geojson(shapes, on_invalid="ignore")), pa.binary()
    )
    crs = ((document.get("crs") or {}).get("properties") or {}).get("name", "")
    return held(file, "GeoJSON", pa.table(columns), crs=str(crs))


def _typed(column: pd.Series) -> pa.Array:
    """Mixed and nested values, and integers too long for a machine word, become text."""
    kind = pd.api.types.infer_dtype(column)
    if kind in ("floating", "mixed-integer-float", "boolean") or (
        kind == "integer" and column.dropna().abs().max() < 2**63
    ):
        return pa.array(column, from_pandas=True)
    return pa.array(column.astype("str"))
