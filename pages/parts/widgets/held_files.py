"""Questions about a context layer's or an attribute table's file, and controls for every guess about it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import streamlit as st

from mobilens.core.compute.temporary import TemporaryFolder
from mobilens.core.ingest.readers.decoding import OFFERED

from ..session import state
from ..session.held import Held
from . import controls, text, uploads

POSITION = {"lat": "Latitude, or y", "lon": "Longitude, or x", "geometry": "Or position in one column"}
PERSON = {"person": "Column of people's ids"}


def uploader(label: str, place: str, use: Callable[[Held], None], **options: Any) -> None:
    def take(paths: tuple[Path, ...], folder: TemporaryFolder) -> None:
        files, new = state.tab().workspace().held, [Held(path, folder, place, use) for path in paths]
        for held in new:
            held.read()
        # A file that gave nothing makes way for the next, and so does one whose table has been replaced.
        files[:] = [each for each in files if _in_use(each) or (each.problem and each.place != place)] + new

    uploads.uploader(label, place, take, **options)


def _in_use(held: Held) -> bool:
    document = state.document()
    tables = [
        *(layer.features for layer in document.layers),
        *(each.table for each in document.attribute_tables),
    ]
    return any(held.table is table for table in tables)


def show(place: str, roles: dict[str, str], adopted: tuple[str, ...] = ()) -> None:
    """The files given at a place, and those in use that were given at the `adopted` ones."""
    for held in list(state.tab().workspace().held):
        used = _in_use(held)
        if (held.place == place and (used or held.problem)) or (held.place in adopted and used):
            title = f"How {text.literal(held.path.name)} is read"
            with st.container(border=True) if held.problem else st.expander(title):
                _guesses(held, f"held.{place}.{held.id}", roles)


def _guesses(held: Held, key: str, roles: dict[str, str]) -> None:
    guesses, params = held.guesses, held.params
    own_shapes = "geometry" in guesses.roles and guesses.format not in ("text", "Excel")

    def pick(label: str, options: list[str], value: str, write: Callable[[str], None], **how: Any) -> None:
        controls.bound(
            st.selectbox,
            label,
            key=f"{key}.{label}",
            options=options,
            value=value if value in options else None,
            write=lambda chosen: write(chosen or ""),
            **{"placeholder": "Choose…", "width": 240} | how,
        )

    def set_role(role: str, name: str) -> None:
        others = {} if role == "geometry" else (guesses.roles | params.columns)
        held.read(columns={each: others[each] for each in others if each != "geometry"} | {role: name})

    if held.problem:
        text.caution(held.problem)
        for words, answer in held.answers.items():
            controls.button(text.literal(words), partial(held.read, **answer), key=f"{key}.answer.{words}")
    with st.container(horizontal=True, vertical_alignment="bottom"):
        if len(guesses.layers) > 1:
            label = "Sheet" if held.path.suffix.lower().startswith(".xls") else "Layer"
            pick(label, guesses.layers, params.layer or guesses.layer, lambda name: held.read(layer=name))
        if guesses.columns and roles is POSITION:
            controls.bound(
                st.text_input,
                "Coordinate system",
                key=f"{key}.crs",
                value=params.crs,
                write=lambda crs: held.read(crs=crs.strip()),
                placeholder=_own_crs(held),
                help="An EPSG code, as in EPSG:32719. Whoever made the file will know it.",
                width=240,
            )
        if guesses.columns and (roles is PERSON or not own_shapes):
            for role, label in roles.items():
                pick(label, guesses.columns, guesses.roles.get(role, ""), partial(set_role, role))
        if held.asked == "encoding" or params.encoding or guesses.format in ("text", "shapefile"):
            write = lambda name: held.read(encoding=name)  # noqa: E731
            pick("Text encoding", OFFERED, params.encoding, write, placeholder="Automatic")
        if guesses.columns and roles is POSITION:
            controls.bound(
                st.toggle,
                "Swap lat and lon",
                key=f"{key}.swap",
                value=params.swap_lat_lon,
                write=lambda swap: held.read(swap_lat_lon=swap),
            )
    if held.problem:
        controls.button("Cancel", partial(_cancel, held), key=f"{key}.cancel", type="tertiary")


def _own_crs(held: Held) -> str:
    if held.asked == "crs":
        return "Such as EPSG:32719"
    return "The file's own" if held.guesses.crs else "Degrees"


def _cancel(held: Held) -> None:
    """Back to the last reading that worked, or else away with the file."""
    files = state.tab().workspace().held
    if _in_use(held):
        held.restore()
    elif held in files:
        files.remove(held)
