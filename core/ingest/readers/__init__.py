"""One small reader for each format. To add a format, write its reader and list it here."""

from collections.abc import Callable

from ...errors import MobilensError
from ..limits import NotData, parsing
from ..params import ReadParams
from . import delimited, frames, gis, json_files, tracks, workbook
from .files import File
from .table import Table

READERS: dict[str, Callable[[File, ReadParams], Table]] = {
    **dict.fromkeys((".csv", ".tsv", ".txt", ".tab", ".psv", ".dat", ""), delimited.read_text),
    **dict.fromkeys((".parquet", ".pq", ".geoparquet"), frames.read_parquet),
    **dict.fromkeys((".xlsx", ".xlsm"), workbook.read_workbook),
    **dict.fromkeys((".json", ".geojson"), json_files.read_json),
    ".plt": delimited.read_plt,
    ".gpx": tracks.read_gpx,
    ".kml": tracks.read_kml,
    ".gpkg": gis.read_geopackage,
}
SHAPEFILE_PARTS = (".shx", ".dbf", ".prj", ".cpg")


def open_table(file: File, params: ReadParams, beside: list[File]) -> Table:
    if file.suffix in (".pkl", ".pickle"):
        raise NotData(
            f"{file.name} is a pickle, which can run code and is never loaded. If you trust it, convert it"
            " in Python: pandas.read_pickle(FILE).to_csv('data.csv', index=False)"
        )
    if file.suffix not in READERS and file.suffix != ".shp":
        raise NotData(
            f"{file.name} is not in a format that Mobilens reads: CSV, xlsx, Parquet, GPX, KML, GeoJSON,"
            " GeoPackage, shapefile, GeoLife or Google's location history."
        )
    with parsing(str(file.name)):
        if not file.head(1):
            raise NotData(f"{file.name} is empty.")
        if file.suffix == ".shp":
            table = gis.read_shapefile(file, params, beside)
        else:
            table = READERS[file.suffix](file, params)
    if len(set(table.columns)) < len(table.columns):
        raise MobilensError(f"{file.name} has two columns of the same name.")
    return table
