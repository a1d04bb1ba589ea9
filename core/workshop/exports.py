"""A project's tables and geometry, as files for spreadsheets and GIS."""

import tempfile
import zipfile
from collections.abc import Callable, Mapping
from io import BytesIO
from pathlib import Path

import geopandas as gpd
import pandas as pd
import shapely

from ..errors import MobilensError
from ..mobilicities.exports import export_tables
from ..views.marks import circle
from ..zones.centres import in_cells, people_by_position
from .privacy import too_few
from .project import Project
from .tables import without_zones, write_csv

Tables = Mapping[str, pd.DataFrame]

SHEET_ROWS = 1_048_575
CELL_KM = 2


def project_tables(project: Project, *, individuals: bool) -> dict[str, pd.DataFrame]:
    """The current results. Without `individuals`: no table of people, and no row of a small group."""
    tables = project.centres.tables()
    if len(tables.get("people", ())):
        tables["people_by_k"] = (
            tables["people"]["k"].value_counts().sort_index().rename("people").reset_index()
        )
        tables[f"centres_by_{CELL_KM}_km_square"] = people_by_position(in_cells(tables["centres"], CELL_KM))
    if project.mobilicities.fits and project.mobilicities.has_trips:
        tables |= export_tables(project.mobilicities, project.dataset)
    about = "Holds individual location data."
    if not individuals:
        least = project.privacy.min_people
        groups = {name: table for name, table in tables.items() if "person" not in table}
        tables = {name: table[~too_few(table, least)] for name, table in groups.items()}
        hidden = sum(len(groups[name]) - len(table) for name, table in tables.items())
        about = f"{hidden:,} rows that stand for fewer than {least} people are left out."
    settings = [
        f"Centres: {project.centres.describe()}.",
        f"Mobilicities: {project.mobilicities.describe()}.",
    ]
    return {
        "about": pd.DataFrame(
            {"note": [f"{about} {project.provenance}".strip(), *settings, "Times are UTC."]}
        ),
        **tables,
    }


def geometry(tables: Tables) -> dict[str, gpd.GeoDataFrame]:
    """Each table with positions as points, and the centres' circles as polygons, in WGS 84."""
    layers = {
        name: gpd.GeoDataFrame(table, geometry=shapely.points(table["lon"], table["lat"]), crs=4326)
        for name, table in tables.items()
        if "lat" in table and len(table)
    }
    if "centres" in layers:
        circles = [circle(row.lat, row.lon, row.radius_km) for row in tables["centres"].itertuples()]
        layers["centre_circles"] = gpd.GeoDataFrame(tables["centres"], geometry=circles, crs=4326)
    return layers


def to_csv_zip(tables: Tables) -> bytes:
    return _zipped(tables, ".csv", write_csv)


def to_geojson_zip(tables: Tables) -> bytes:
    return _zipped(_some_geometry(tables), ".geojson", lambda layer, path: layer.to_file(path, RFC7946=True))


def to_geopackage(tables: Tables) -> bytes:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch) / "mobilens.gpkg"
        for name, layer in _some_geometry(tables).items():
            # QGIS releases still in use warn about versions after 1.3.
            layer.to_file(path, layer=name, dataset_options={"VERSION": "1.3"})
        return path.read_bytes()


def to_xlsx(tables: Tables) -> bytes:
    """A sheet for each table; one too long for a sheet says so there."""
    packed = BytesIO()
    with pd.ExcelWriter(packed, engine="xlsxwriter") as workbook:
        for name, table in tables.items():
            sheet = workbook.book.add_worksheet(name)
            # Left to itself, XlsxWriter turns some text into formulas and links.
            sheet.add_write_handler(
                str,
                lambda on, row, column, text, *style: (
                    on.write_string(row, column, text, *style) if text else 0
                ),
            )
            if len(table) > SHEET_ROWS:
                table = pd.DataFrame(
                    {"note": [f"{len(table):,} rows do not fit in a sheet. Use the CSV download."]}
                )
            without_zones(table).to_excel(workbook, sheet_name=name, index=False, freeze_panes=(1, 0))
            sheet.set_column(0, len(table.columns), 19)
    return packed.getvalue()


def _some_geometry(tables: Tables) -> dict[str, gpd.GeoDataFrame]:
    if layers := geometry(tables):
        return layers
    raise MobilensError("None of these tables has positions.")


def _zipped(tables: Tables, suffix: str, write: Callable[[pd.DataFrame, Path], None]) -> bytes:
    packed = BytesIO()
    with (
        tempfile.TemporaryDirectory() as scratch,
        zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name, table in tables.items():
            path = Path(scratch) / f"{name}{suffix}"
            write(table, path)
            archive.write(path, path.name)
    return packed.getvalue()
