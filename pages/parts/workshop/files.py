"""Files that come in and go out: the project, the report, tables and geometry."""

from functools import partial
from pathlib import Path

import streamlit as st

from mobilens.core.compute.parallel import Progress
from mobilens.core.workshop import exports
from mobilens.core.workshop.report import report_html
from mobilens.core.workshop.storage.archive import save_project

from ..data import import_controls, recent
from ..session import state
from ..widgets import controls, downloads, progress, text

FORMATS = {
    "CSV": (exports.write_csv_zip, "csv.zip"),
    "Excel": (exports.write_xlsx, "xlsx"),
    "GeoPackage": (exports.write_geopackage, "gpkg"),
    "GeoJSON": (exports.write_geojson_zip, "geojson.zip"),
}


def project_file() -> None:
    if state.has_project():
        save = partial(save_project, state.project())
        downloads.button(
            "Save the project",
            "project-individual-data.mobilens",
            save,
            icon=":material/save:",
            width="stretch",
        )
        text.aside(
            "One file with the data, settings, results, names and scenes. "
            f"It holds individual data. {recent.KEPT}"
        )
    import_controls.files_uploader("Open a project", "project", type="mobilens")
    if state.has_project():
        recent.forget_button(state.tab().workspace().id, "Close and forget", width="stretch")


def report_button() -> None:
    project = state.project()

    def write(path: Path, advance: Progress) -> None:
        path.write_text(report_html(project, advance), encoding="utf-8")

    downloads.button("Download the report", "mobilens-report.html", write, icon=":material/description:")


def tables() -> None:
    project, shown = state.project(), state.tab().shown
    individuals = controls.bound(
        st.toggle,
        "Include individual data: ids, homes, stays and trips",
        key="export_individuals",
        value=shown.export_individuals,
        write=partial(setattr, shown, "export_individuals"),
    )
    found = progress.needed(
        "Gathering the tables",
        (exports.project_tables, project.data().fingerprint, project.document, individuals),
        lambda advance: exports.project_tables(project, individuals=individuals, progress=advance),
    )
    (text.caution if individuals else text.aside)(found["about"]["note"].iloc[0])
    if len(found) == 1:
        st.info("There are no current results. Open the Cohort or Mobilicities page first.")
        return
    stem = f"mobilens{'-individual-data' * individuals}"
    placed = any("lat" in table and len(table) for table in found.values())
    with st.container(horizontal=True):
        for label, (write, ending) in FORMATS.items():
            downloads.button(
                label,
                f"{stem}.{ending}",
                partial(write, found),
                disabled=label.startswith("Geo") and not placed,
            )
    listing = [
        {"Table": name, "Rows": len(table), "Columns": ", ".join(table)}
        for name, table in found.items()
        if name != "about"
    ]
    st.dataframe(listing, hide_index=True, alt="The tables in each download")
