"""A project's tables and geometry, as files for spreadsheets and GIS."""

import zipfile
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from pathlib import Path

import geopandas as gpd
import pandas as pd
import shapely

from ..centres import Cohort
from ..compute.parallel import Progress, unwatched
from ..compute.recipe import Recipe
from ..compute.temporary import TemporaryFolder
from ..data.area import area_of
from ..errors import MobilensError
from ..mobilicities.exports import export_tables
from ..views.marks import circle
from ..views.mobilicities.findings import routes_note
from ..zones.centres import in_cells, people_by_position
from .items import Attributes
from .privacy import too_few
from .project import Project, current_survey
from .tables import without_zones, write_csv

Tables = Mapping[str, pd.DataFrame]

SHEET_ROWS = 1_048_575
CELL_KM = 2


def project_tables(
    project: Project, *, individuals: bool, progress: Progress = unwatched
) -> dict[str, pd.DataFrame]:
    """Gather the results of each method that has been run, for the project's current settings.

    Args:
        project: A project with data.
        individuals: Whether to include tables of people, and rows that stand for small groups.
        progress: Told how far any result is that must be computed again.

    Returns:
        Tables by name. The first, `about`, says what they were made with and what was left out.

    Example:
        >>> project = Project(dataset=read("sample_data/simulated_gps.parquet"))
        >>> cohort = project.centres.cohort(project.dataset)
        >>> project_tables(project, individuals=False)["people_by_k"].columns.tolist()
        ['k', 'people']
    """
    dataset, document = project.data(), project.document
    tables: dict[str, pd.DataFrame] = {}
    settings = [
        f"Centres: {document.centres.describe()}.",
        f"Mobilicities: {document.mobilicities.describe()}.",
    ]
    if area := project.results.get(Recipe(area_of, dataset, document.mobilicities.area), progress):
        settings.append(f"Study area: {area.words}.")
    if document.cohort_run and document.cohort_run.settings == document.centres:
        cohort = project.cohort(dataset, document.centres, progress=progress).named(document.zones)
        tables |= cohort_tables(cohort, document.attributes)
        if len(cohort.residents):
            thin = len(cohort.counted) < len(cohort.residents)
            settings += ["people_by_k and comparisons leave out people with too little data."] * thin
            tables["people_by_k"] = (
                cohort.counted["k"].value_counts().sort_index().rename("people").reset_index()
            )
            tables[f"centres_by_{CELL_KM}_km_square"] = people_by_position(
                in_cells(cohort.resident_centres, CELL_KM)
            )
    if document.chosen_k:
        tables["chosen_k"] = pd.DataFrame(document.chosen_k).sort_values("person", ignore_index=True)
    missing = ""
    if document.uses_mobilicities:
        try:
            model, survey = (
                project.model(dataset, document.mobilicities, progress),
                current_survey(dataset, document),
            )
            tables |= export_tables(model, project.results.get(survey, progress) if survey else None)
            settings += filter(None, [routes_note(model.travel.during(model.matrix.params.period))])
        except MobilensError as error:
            missing = f"There are no tables of mobilicities. {error}"
    about = "Holds individual location data."
    if not individuals:
        least = document.privacy.min_people
        groups = {name: table for name, table in tables.items() if "person" not in table}
        tables = {name: table[~too_few(table, least)] for name, table in groups.items()}
        hidden = sum(len(groups[name]) - len(table) for name, table in tables.items())
        about = f"{hidden:,} rows that stand for fewer than {least} people are left out."
    summary = " ".join(filter(None, [about, project.provenance, missing]))
    return {"about": pd.DataFrame({"note": [summary, *settings, "Times are UTC."]}), **tables}


def cohort_tables(cohort: Cohort, attributes: Attributes | None) -> dict[str, pd.DataFrame]:
    tables = cohort.tables()
    if attributes:
        with suppress(MobilensError):  # no attribute divides this cohort
            tables["comparisons"] = attributes.compare(cohort)
    return tables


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


def _each(tables: Tables, progress: Progress) -> Iterator[tuple[str, pd.DataFrame]]:
    done, rows = 0, max(sum(map(len, tables.values())), 1)
    for name, table in tables.items():
        progress(done / rows)
        yield name, table
        done += len(table)


def write_csv_zip(tables: Tables, path: Path, progress: Progress = unwatched) -> None:
    _write_zip(_each(tables, progress), path, ".csv", partial(write_csv, for_excel=True))


def write_geojson_zip(tables: Tables, path: Path, progress: Progress = unwatched) -> None:
    layers = _each(_some_geometry(tables), progress)
    _write_zip(layers, path, ".geojson", lambda layer, file: layer.to_file(file, RFC7946=True))


def write_geopackage(tables: Tables, path: Path, progress: Progress = unwatched) -> None:
    for name, layer in _each(_some_geometry(tables), progress):
        # QGIS releases still in use warn about versions after 1.3.
        layer.to_file(path, layer=name, dataset_options={"VERSION": "1.3"})


def write_xlsx(tables: Tables, path: Path, progress: Progress = unwatched) -> None:
    """A sheet for each table; one too long for a sheet says so there."""
    with (
        TemporaryFolder() as sheets,  # XlsxWriter's own temporary files would outlast a crash
        pd.ExcelWriter(path, engine="xlsxwriter", engine_kwargs={"options": {"tmpdir": sheets}}) as workbook,
    ):
        for name, table in _each(tables, progress):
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


def _some_geometry(tables: Tables) -> dict[str, gpd.GeoDataFrame]:
    if layers := geometry(tables):
        return layers
    raise MobilensError("None of these tables has positions.")


def _write_zip(
    tables: Iterable[tuple[str, pd.DataFrame]],
    path: Path,
    suffix: str,
    write: Callable[[pd.DataFrame, Path], None],
) -> None:
    with (
        TemporaryFolder() as folder,
        zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive,
    ):
        for name, table in tables:
            write(table, file := folder / f"{name}{suffix}")
            archive.write(file, file.name)
            file.unlink()
