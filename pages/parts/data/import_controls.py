"""Ways to open data, and controls for every guess about it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from mobilens.core.compute.temporary import TemporaryFolder
from mobilens.core.data.dataset import Dataset
from mobilens.core.data.import_report import Layout
from mobilens.core.errors import EXPECTED, explained
from mobilens.core.ingest import NeedsSetting, ReadParams
from mobilens.core.ingest.infer.names import ROLES, SEVERAL, TOWER_ROLES
from mobilens.core.ingest.infer.reading import TOWERS
from mobilens.core.ingest.params import zone_names
from mobilens.core.workshop.storage.library import Source
from mobilens.sample_data import SAMPLES

from ..session import opening, state
from ..session.host import host
from ..session.opening import Attempt, Opening
from ..widgets import controls, progress, text, uploads
from . import recent

FORMATS = "CSV, Excel, Parquet, GPX, KML, GeoJSON, GeoPackage, Google location history, or a zip of them"
NONE = "(none)"
MOST_LAYOUTS = 12


def _read(attempt: Attempt) -> None:
    opening.open_files(host(), state.visitor(), attempt)


def _amend(attempt: Attempt, **answer: Any) -> None:
    _read(replace(attempt, source=replace(attempt.source, params=attempt.source.params.answered(answer))))


def loaded() -> Attempt | None:
    """The open data's own files, if they can be read again."""
    workspace, current = state.tab().workspace(), state.visitor().opening
    if current and current.job.running and current.attempt and current.attempt.rereads is workspace:
        return replace(current.attempt, id="loaded")  # so that a second change adds to the first
    return Attempt(workspace.source, rereads=workspace, id="loaded") if workspace.source else None


def files_uploader(label: str, key: str, **options: Any) -> None:
    uploads.uploader(label, key, lambda paths, folder: _read(Attempt(Source(paths), (folder,))), **options)


def own_data() -> None:
    help = f"{FORMATS}. Choose a log together with its table of towers or stops. Projects open here too."
    files_uploader(
        "GPS traces, stays, places, trips or a tower log", "data", accept_multiple_files=True, help=help
    )
    if not state.visitor().is_owner:
        return

    def opened(typed: str) -> None:
        if typed := typed.strip(" \"'"):
            _read(
                Attempt(
                    Source(((Path(typed).expanduser() if typed[:2] == "~/" else Path(typed)).absolute(),))
                )
            )

    help = "For a folder, or a file too large to upload. Offered only to the browser that Mobilens opened."
    controls.bound(
        st.text_input, "Or the path of a file or folder", key="path", value="", write=opened, help=help
    )


def _sample_button(key: str, label: str, **options: Any) -> None:
    controls.button(
        label, partial(opening.open_sample, host(), state.visitor(), key), key=f"sample.{key}", **options
    )


def samples(described: bool) -> None:
    for key, sample in SAMPLES.items():
        with st.container(border=described):
            _sample_button(key, sample.title, type="primary" if described else "secondary", width="stretch")
            if described:
                text.aside(sample.description)


def need_data(sample: str, needs: str, suits: Callable[[Dataset], bool] = lambda _: True) -> Dataset:
    """The open data if it suits the page. Otherwise say what the page `needs`, offer a sample and stop."""
    dataset = state.project().dataset
    if dataset is None or not suits(dataset):
        text.finding(needs)
        with st.container(horizontal=True, vertical_alignment="center"):
            _sample_button(
                sample, "Open the simulated sample" + (" instead" if dataset else ""), type="primary"
            )
            st.page_link("pages/data.py", label="Or bring your own data")
        if dataset is None:
            recent.section()
        raise progress.Waiting
    return dataset


def guess(attempt: Attempt, name: str, automatic: str = "Automatic", options: Any = None) -> None:
    """The control of one field of `ReadParams`. A change reads the files again."""
    spec = ReadParams.specs()[name]
    widget: Any
    how: dict[str, Any] = {}
    if options := options or spec.choices or (zone_names() if name.endswith("timezone") else None):
        widget = st.selectbox
        how["options"] = list(dict.fromkeys([spec.default, getattr(attempt.source.params, name), *options]))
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
        key=f"{attempt.id}.{name}.{automatic}",  # the browser sends back an option's label, which can change
        value=getattr(attempt.source.params, name),
        write=lambda value: _amend(attempt, **{name: value}),
        help=spec.help,
        **how,
    )


def other_guesses(attempt: Attempt, shown: tuple[str, ...]) -> None:
    for name in ReadParams.specs():
        if name not in shown:
            guess(attempt, name)


def role_pickers(attempt: Attempt, layout: Layout) -> None:
    """The roles in use are in view. The others are offered too, since they can change the kind of table."""

    def picker(role: str) -> None:
        def chosen(names: str | list[str]) -> None:
            name = "+".join(names) if isinstance(names, list) else "" if names == NONE else names
            _amend(attempt, columns={layout.scope + role: name})

        name = layout.roles.get(role) or attempt.source.params.columns.get(layout.scope + role, "")
        how: dict[str, Any] = {
            "key": f"{attempt.id}.role.{layout.scope}{layout.name}.{role}",
            "write": chosen,
        }
        if role in SEVERAL:
            parts = (
                [name]
                if name in layout.columns
                else [each for each in name.split("+") if each in layout.columns]
            )
            how |= {"options": layout.columns, "placeholder": NONE, "width": 170 + 110 * (len(parts) > 1)}
            controls.bound(st.multiselect, ROLES[role], value=parts, **how)
        else:
            options = list(dict.fromkeys([NONE, *layout.columns, name or NONE]))
            controls.bound(st.selectbox, ROLES[role], value=name or NONE, options=options, width=170, **how)

    of_towers = layout.scope == TOWERS
    offered = TOWER_ROLES if of_towers else [role for role in ROLES if role not in ("name", "indoor")]
    needed = {"tower"} if of_towers else {"person", "time"}
    placed = layout.roles.keys() & ({"geometry"} if of_towers else {"geometry", "tower", "origin"})
    in_view = [
        role for role in offered if role in {*layout.roles, *needed, *(() if placed else ("lat", "lon"))}
    ]
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(layout.layers) > 1:
            with st.container(width=220):
                guess(attempt, "tower_layer" if of_towers else "layer", layout.name, layout.layers)
        for role in in_view:
            picker(role)
        others = st.popover(
            "Other roles", key=state.scoped(f"{attempt.id}.others.{layout.scope}{layout.name}")
        )
        with others, st.container(horizontal=True, width=560):
            for role in offered:
                if role not in in_view:
                    picker(role)


def tower_table(attempt: Attempt) -> None:
    def take(paths: tuple[Path, ...], folder: TemporaryFolder) -> None:
        _read(
            replace(
                attempt, source=replace(attempt.source, towers=paths[0]), uploads=(*attempt.uploads, folder)
            )
        )

    help = (
        "A table with the id, latitude and longitude of each tower, or of each stop that trips run between."
    )
    uploads.uploader("Tower table, or stops", f"towers.{attempt.id}", take, help=help)


def show_opening(current: Opening, *, ended: bool) -> None:
    """Its progress, or why it stopped."""
    visitor = state.visitor()
    if not ended:
        progress.watch(
            current.job,
            visitor.stop_opening,
            lambda: f"{current.rows_read:,} rows, " * bool(current.rows_read),
        )
    elif isinstance(error := current.job.error, EXPECTED):
        _question(current.attempt, error)
    elif visitor.opening is current:
        visitor.opening = None
        if error:
            raise error


def _question(attempt: Attempt | None, error: BaseException) -> None:
    """Why the reading stopped, with the control that answers it."""
    asked = error.setting if isinstance(error, NeedsSetting) else ""
    attempt = attempt and replace(attempt, id=f"asked.{attempt.id.removeprefix('asked.')}")
    with st.container(border=True):
        if attempt and isinstance(error, NeedsSetting):
            text.caution(error.question)
            _answers(attempt, error)
        else:
            text.problem(explained(error))
        with st.container(horizontal=True, vertical_alignment="center"):
            if attempt:
                with st.popover("Reading settings"):
                    other_guesses(attempt, (asked,))
                    if asked != "towers":
                        tower_table(attempt)
            controls.button("Cancel", state.visitor().stop_opening, key="stop_opening", type="tertiary")
            if state.has_project():
                text.aside("The open project is unchanged.")


def _answers(attempt: Attempt, error: NeedsSetting) -> None:
    """The likely answers are one click each."""
    with st.container(horizontal=True):
        for number, (words, answer) in enumerate(error.answers.items()):
            label, key = text.literal(words), f"{attempt.id}.answer.{number}"
            controls.button(label, partial(_amend, attempt, **answer), key=key)
    if error.setting == "towers":
        tower_table(attempt)
    elif error.setting != "columns" and (not error.answers or error.setting == "crs"):
        with st.container(width=340):
            guess(attempt, error.setting, "Choose…", error.options)
    at_once = error.setting == "columns" and not error.answers
    with st.container() if at_once or not error.layouts else st.expander("Or choose the columns"):
        for layout in error.layouts[:MOST_LAYOUTS]:
            text.aside(f"The columns of {layout.name}")
            role_pickers(attempt, layout)
