"""Ways to open data, and controls for every guess about it."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import streamlit as st

from mobilens.core.ingest import NeedsSetting, ReadParams
from mobilens.core.ingest.infer.names import ROLES
from mobilens.core.ingest.params import zone_names
from mobilens.sample_data import SAMPLES

from ..session import state
from ..widgets import controls, text
from . import import_state
from .import_state import Failure, Import

FORMATS = "CSV, Excel, Parquet, GPX, KML, GeoJSON, GeoPackage, Google location history, or a zip of them"
NONE = "(none)"


def _uploader(label: str, name: str, take: Any, **options: Any) -> None:
    """Hands its files to `take` and starts empty again, so that the next upload is a new dataset."""
    key = f"{name}.{st.session_state.get('data_uploads', 0)}"

    def taken() -> None:
        st.session_state["data_uploads"] = st.session_state.get("data_uploads", 0) + 1
        if st.session_state[key]:
            import_state.request(take(st.session_state[key]))

    st.file_uploader(label, key=key, on_change=taken, **options)


def own_data() -> None:
    help = f"{FORMATS}. Choose a tower log and its tower table together. Projects open here too."
    label = "GPS traces, stays, places or a tower log"
    _uploader(label, "data", lambda files: Import(tuple(files)), accept_multiple_files=True, help=help)
    if import_state.may_open_paths():

        def opened() -> None:
            typed, st.session_state["data_path"] = st.session_state["data_path"].strip(" \"'"), ""
            if typed:
                import_state.request(
                    Import(paths=(Path(typed).expanduser() if typed[:2] == "~/" else Path(typed),))
                )

        help = "For a folder, or a file too large to upload. Offered only on the computer that runs Mobilens."
        st.text_input("Or the path of a file or folder", key="data_path", on_change=opened, help=help)


def samples(described: bool) -> None:
    for key, sample in SAMPLES.items():
        with st.container(border=described):
            kind = "primary" if described else "secondary"
            st.button(sample.title, type=kind, on_click=state.open_sample, args=(key,), width="stretch")  # type: ignore[arg-type]
            if described:
                text.aside(sample.description)


def guess(attempt: Import, name: str, place: str, automatic: str = "Automatic", options: Any = None) -> None:
    """The control of one field of `ReadParams`. A change reads the files again."""
    spec = ReadParams.specs()[name]
    widget: Any
    how: dict[str, Any] = {}
    if options := options or spec.choices or (zone_names() if name.endswith("timezone") else None):
        widget = st.selectbox
        how["options"] = list(dict.fromkeys([spec.default, getattr(attempt.params, name), *options]))
        how["format_func"] = lambda option: automatic if option == spec.default else option
    elif isinstance(spec.default, bool):
        widget = st.toggle
    elif isinstance(spec.default, int):
        widget, how = st.number_input, {"min_value": spec.low, "max_value": spec.high, "step": spec.step}
    else:
        widget = st.text_input
    controls.bound(
        widget,
        spec.label,
        key=f"{place}.{name}.{automatic}",  # the browser sends back an option's label, which can go stale
        value=getattr(attempt.params, name),
        write=lambda value: import_state.amend(attempt, **{name: value}),
        help=spec.help,
        **how,
    )


def other_guesses(attempt: Import, place: str, shown: tuple[str, ...]) -> None:
    for name in ReadParams.specs():
        if name not in shown:
            guess(attempt, name, place)


def role_pickers(attempt: Import, columns: list[str], roles: dict[str, str], place: str) -> None:
    """`roles` are the ones in use. The others are offered too, since they can change the kind of table."""

    def picker(role: str) -> None:
        def chosen(name: str) -> None:
            import_state.amend(
                attempt, columns={**attempt.params.columns, role: "" if name == NONE else name}
            )

        value = attempt.params.columns.get(role, roles.get(role, "")) or NONE
        options, key = list(dict.fromkeys([NONE, *columns, value])), f"{place}.role.{role}"
        controls.bound(
            st.selectbox, ROLES[role], key=key, value=value, write=chosen, options=options, width=170
        )

    in_view = [role for role in ROLES if role in roles or role in ("person", "time", "lat", "lon")]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        for role in in_view:
            picker(role)
        with st.popover("Other roles"), st.container(horizontal=True, width=560):
            for role in ROLES:
                if role not in in_view:
                    picker(role)


def tower_table(attempt: Import, place: str) -> None:
    help = "A table with each tower's id, latitude and longitude."
    _uploader("Tower table", f"{place}.towers", lambda file: replace(attempt, towers=file), help=help)


def question(failure: Failure) -> None:
    """Why the import stopped, with the control that answers it."""
    attempt, error = failure.attempt, failure.error
    asked = error.setting if isinstance(error, NeedsSetting) else ""
    with st.container(border=True):
        if isinstance(error, NeedsSetting):
            text.caution(error.question)
            if asked == "columns":
                role_pickers(attempt, error.options, error.roles, "ask")
            elif asked == "towers":
                tower_table(attempt, "ask")
            else:
                with st.container(width=340):
                    guess(attempt, asked, "ask", "Choose…", error.options)
        else:
            text.problem(str(error))
        with st.container(horizontal=True, vertical_alignment="center"):
            with st.popover("Reading settings"):
                other_guesses(attempt, "ask", (asked,))
            st.button("Cancel", type="tertiary", on_click=import_state.dismiss)
            if state.project().dataset:
                text.aside("The data below is unchanged.")
