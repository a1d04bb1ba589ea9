"""Files that come in and go out: the project, the report, tables and geometry."""

from functools import partial
from io import BytesIO

import streamlit as st

from mobilens.core.errors import MobilensError
from mobilens.core.workshop import exports
from mobilens.core.workshop.archive import write_project
from mobilens.core.workshop.project import Project
from mobilens.core.workshop.report import report_html

from ..session import state
from ..session.uploads import saved
from ..widgets import controls, text

FORMATS = {
    "CSV": (exports.to_csv_zip, "csv.zip"),
    "Excel": (exports.to_xlsx, "xlsx"),
    "GeoPackage": (exports.to_geopackage, "gpkg"),
    "GeoJSON": (exports.to_geojson_zip, "geojson.zip"),
}


def project_file() -> None:
    visitor, project = state.visitor(), state.project()

    def packed() -> BytesIO:
        write_project(project, file := BytesIO())
        return file

    if project.dataset:
        st.download_button(
            "Save the project",
            packed,
            "project-individual-data.mobilens",
            on_click="ignore",
            icon=":material/save:",
            width="stretch",
        )
        text.aside("One file with the data, settings, results, names and scenes. It holds individual data.")
    key = f"project_upload.{st.session_state.get('project_uploads', 0)}"
    if upload := st.file_uploader("Open a project", type="mobilens", key=key):
        try:
            with saved([upload]) as (path,):
                state.open_project(path)
        except MobilensError as error:
            text.problem(f"{error} The open project is unchanged.")
        else:
            st.session_state["project_uploads"] = st.session_state.get("project_uploads", 0) + 1
            st.rerun()
    if visitor.previous:
        st.button("Go back to the previous project", on_click=_go_back, width="stretch")
    if project.dataset:
        with st.popover("Close and forget", width="stretch"):
            st.write("This removes the data, and all that is not saved, from the server's memory.")
            st.button("Forget it all", on_click=_forget)


def _go_back() -> None:
    visitor = state.visitor()
    previous, visitor.previous = visitor.previous, None
    state.replace_project(previous or visitor.project)


def _forget() -> None:
    state.replace_project(Project(), keep_old=False)
    state.visitor().previous = None


def report_button() -> None:
    build = partial(report_html, state.project())
    st.download_button(
        "Download the report", build, "mobilens-report.html", on_click="ignore", icon=":material/description:"
    )


def tables() -> None:
    project = state.project()
    individuals = controls.choice(
        st.toggle,
        "Include individual data: ids, homes, stays and trips",
        key="export_individuals",
        default=False,
    )
    found = exports.project_tables(project, individuals=individuals)
    if len(found) == 1:
        st.info("There are no current results. Open the Cohort or Mobilicities page first.")
        return
    (text.caution if individuals else text.aside)(found["about"]["note"].iloc[0])
    stem, placed = (
        f"mobilens{'-individual-data' * individuals}",
        any("lat" in table and len(table) for table in found.values()),
    )
    with st.container(horizontal=True):
        for label, (write, ending) in FORMATS.items():
            st.download_button(
                label,
                partial(write, found),
                f"{stem}.{ending}",
                on_click="ignore",
                disabled=label.startswith("Geo") and not placed,
            )
    listing = [
        {"Table": name, "Rows": len(table), "Columns": ", ".join(table)}
        for name, table in found.items()
        if name != "about"
    ]
    st.dataframe(listing, hide_index=True, alt="The tables in each download")
