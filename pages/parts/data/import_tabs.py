"""The import report, tab by tab."""

from functools import partial

import pandas as pd
import streamlit as st

from mobilens.core.data.dataset import Dataset
from mobilens.core.data.import_report import ImportReport
from mobilens.core.ingest.infer.names import ROLES
from mobilens.core.ingest.summary import frame_line, kept_line, time_columns, towers_line, unused_columns
from mobilens.core.views.data import date_chart
from mobilens.core.views.overview import Overview

from ..widgets import text
from ..widgets.figures import show
from ..widgets.tabs import lazy_tabs
from . import import_controls


def show_report(dataset: Dataset, overview: Overview) -> None:
    views = {}
    if dataset.report:
        views["Columns"] = partial(_columns, dataset.report)
        views["Kept and dropped"] = partial(_dropped, dataset, dataset.report)
    views["Dates and people" if time_columns(dataset) else "People"] = partial(_coverage, dataset, overview)
    lazy_tabs(views)


def _columns(report: ImportReport) -> None:
    attempt = import_controls.loaded()
    for layout in report.layouts[: import_controls.MOST_LAYOUTS]:
        more = f" and {layout.files - 1:,} more files" if layout.files > 1 else ""
        unused = f" Not kept: {', '.join(unused_columns(layout))}." * bool(unused_columns(layout))
        text.aside(f"{layout.name}{more} ({layout.format}). {frame_line([layout])}{unused}")
        if attempt:
            import_controls.role_pickers(attempt, layout)
        first_rows = {
            f"{ROLES.get(role, role.capitalize()).partition(',')[0]} ← {name}": layout.first_rows[name]
            for role, name in layout.roles.items()
            if name in layout.first_rows
        }
        st.dataframe(pd.DataFrame(first_rows), hide_index=True)


def _dropped(dataset: Dataset, report: ImportReport) -> None:
    st.text(kept_line(report))
    if dataset.towers is not None:
        st.text(towers_line(report))
    for note in report.notes:
        text.aside(note)
    rows = [
        {"Reason": reason, "Rows": count, "Example": example}
        for reason, count in report.dropped.items()
        for example in report.examples.get(reason) or [""]
    ]
    if rows:
        st.dataframe(pd.DataFrame(rows), hide_index=True)


def _coverage(dataset: Dataset, overview: Overview) -> None:
    table = overview.coverage
    if time_columns(dataset):
        show(date_chart(overview), key="data_dates")
        local = {
            name: table[name].dt.tz_convert(dataset.timezone).dt.tz_localize(None)
            for name in ("first", "last")
        }
        table = table.assign(**local)
    if len(table) > 5000:
        text.aside(f"The first 5,000 of {len(table):,} people.")
    st.dataframe(
        table.head(5000).rename(columns={"days": "days with data"}).rename(columns=str.capitalize),
        hide_index=True,
    )
