"""Open data, and see what was understood before any analysis."""

import streamlit as st

from mobilens.core.compute.recipe import Recipe
from mobilens.core.data.area import rows_outside
from mobilens.core.data.dataset import Dataset
from mobilens.core.data.import_report import ImportReport
from mobilens.core.ingest.summary import ROW_NAMES, kept_line, read_as, time_columns, towers_line
from mobilens.core.mobilicities.grid import has_times
from mobilens.core.views.data import data_finding, hour_chart, is_nocturnal, preview_map
from mobilens.core.views.overview import Overview, overview_of
from mobilens.core.wording import share_words
from mobilens.pages.parts import navigation
from mobilens.pages.parts.data import import_controls, import_tabs, recent
from mobilens.pages.parts.session import state
from mobilens.pages.parts.widgets import progress, scope, text
from mobilens.pages.parts.widgets.figures import show

IN_VIEW = ("timezone", "file_timezone", "swap_lat_lon", "kind")
STEPS = {
    "1. Check what was read": "A map, the hours of the day and every dropped row, before any analysis.",
    "2. Find the patterns": "Each person's activity centres, and the mobilicities: the parts of the city "
    "that the same people travel through.",
    "3. Take them to the room": "Tune the settings with others watching, pin maps, and leave with a report.",
}


def welcome() -> None:
    text.finding("See where people's lives are centred, and how they move through a city")
    text.aside("Start from a sample or from your own files. They are read by Mobilens and sent nowhere else.")
    recent.section()
    samples, own = st.columns(2, gap="large")
    with samples:
        st.subheader("Open a sample", anchor=False)
        import_controls.samples(described=True)
    with own:
        st.subheader("Bring your own data", anchor=False)
        import_controls.own_data()
        text.aside(
            f"{import_controls.FORMATS}. Every guess is tested against the data, and you can change it."
        )
    st.divider()
    for column, (title, words) in zip(st.columns(3, gap="large"), STEPS.items(), strict=True):
        with column:
            st.markdown(f"**{title}**")
            text.aside(words)


def sidebar(dataset: Dataset) -> None:
    attempt = import_controls.loaded()
    if attempt:
        zone = "From the positions" if attempt.source.params.timezone else f"{dataset.timezone} (guessed)"
        kind = f"{dataset.kind} (guessed)" if attempt.source.params.kind == "auto" else "Automatic"
        import_controls.guess(attempt, "timezone", zone)
        import_controls.guess(attempt, "file_timezone")
        import_controls.guess(attempt, "kind", kind)
        import_controls.guess(attempt, "swap_lat_lon")
        with st.expander("More reading settings"):
            import_controls.other_guesses(attempt, IN_VIEW)
            import_controls.tower_table(attempt)
    with st.expander("Open other data", expanded=not attempt):
        import_controls.own_data()
        import_controls.samples(described=False)
    panel = st.expander("Recent projects", key="recent_projects", on_change="rerun")
    if panel.open:
        with panel:
            recent.listed(recent.others())
            text.aside(recent.KEPT)


def next_steps(dataset: Dataset) -> None:
    steps = {"person": "See one person's centres", "cohort": "Compare everyone's centres"}
    if has_times(dataset):
        travel = {"mobilicities": "Find the city's mobilicities"}
        steps = travel | steps if dataset.kind in ("events", "trips") else steps | travel
    with st.container(gap=None):
        for page, label in steps.items():
            st.page_link(f"pages/{page}.py", label=f"**{label} →**")


def hours(dataset: Dataset, overview: Overview) -> None:
    chart = state.result(hour_chart, dataset, overview)
    show(chart, key="data_hours")
    if is_nocturnal(chart):
        text.caution("The night is busier than the day. If the file's times are UTC, set its time zone.")
    else:
        text.aside("The grey night hours should be quiet. If not, check the time zones.")


def summary(dataset: Dataset, overview: Overview) -> None:
    report = dataset.report or ImportReport(rows_kept=dataset.row_count)
    text.finding(data_finding(dataset, overview))
    guesses = [note for note in report.notes if note not in report.unread]
    text.aside(" ".join([f"{dataset.name}.", kept_line(report), *read_as(dataset.kind, report), *guesses]))
    if report.unread:
        text.caution(" ".join(report.unread))
    if report.tower_match_rate < 0.95:
        text.caution(towers_line(report))
    elif report.rows_kept < 0.7 * report.rows_read:
        text.caution("Many rows were dropped. Kept and dropped, below the map, has examples.")
    area = scope.study_area(dataset, state.document().mobilicities.area)
    if area:
        outside = progress.computed("Counting the rows", Recipe(rows_outside, dataset, area))
        share = share_words(outside / dataset.row_count)
        rest = f"Outside it: {outside:,} of the {ROW_NAMES[dataset.kind]}, or {share}."
        scope.note(area, f"The study area is {area.words}.", rest)
    timed = bool(time_columns(dataset))
    left, right = st.columns([5, 3] if timed else [3, 1], gap="medium")
    with left:
        preview = state.result(preview_map, dataset, overview, area)
        show(preview, key="preview", height=440)
    with right:
        if timed:
            hours(dataset, overview)
        next_steps(dataset)
    import_tabs.show_report(dataset, overview)


navigation.enter(__file__)
if loaded := state.project().dataset:
    with st.sidebar:
        sidebar(loaded)
    summary(loaded, progress.computed("Counting the rows", Recipe(overview_of, loaded)))
else:
    welcome()
