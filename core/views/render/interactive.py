"""A sheet for the browser, where map.js draws it on the deck.gl that pydeck ships."""

import gzip
import json
from base64 import b64encode
from dataclasses import asdict, dataclass
from hashlib import sha256
from html import escape
from importlib.resources import files
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np

from ...compute.weak import once_for_each
from ..colours import FAINT, LAND
from ..figure import Film, Layer
from .legend import legend_html
from .runs import runs_of
from .shapes import SCALE_PIXELS
from .sheet import Sheet

SCRIPT = "\n".join(
    (files(__package__) / name).read_text("utf-8")
    for name in ("map_layers.js", "map_decks.js", "map_ground.js", "map_online.js", "map.js")
)
STYLE = (files(__package__) / "map.css").read_text("utf-8")
DECK_GL = Path(str(find_spec("pydeck").origin)).parent / "nbextension" / "static" / "index.js"  # type: ignore[union-attr]

BUTTONS = {
    "in": ("Zoom in", "M12 5v14M5 12h14"),
    "out": ("Zoom out", "M5 12h14"),
    "fit": ("Fit the data", "M12 2v4M12 18v4M2 12h4M18 12h4M12 6a6 6 0 1 0 .01 0"),
    "full": ("Full screen", "M4 9V4h5M20 9V4h-5M4 15v5h5M20 15v5h-5"),
}


@dataclass(frozen=True)
class Pack:
    """A layer as gzipped JSON in base 64, known by its content."""

    id: str
    content: str


def packed(content: bytes, level: int = 1) -> str:
    return b64encode(gzip.compress(content, level, mtime=0)).decode()


@once_for_each
def pack_of(layer: Layer) -> Pack:
    """Positions are steps from one to the next. A column with one value throughout is that value."""
    runs, steps = runs_of(layer.rows.geometry.to_numpy(), layer.mark), 1e7 if layer.motion else 1e5
    whole = np.rint(runs.vertices * steps).astype(np.int64)

    def column(values: Any) -> Any:
        if values.dtype.kind == "f":
            values = values.round(4)
            values = np.where(np.isnan(values), None, values) if np.isnan(values).any() else values
        return values[:1].tolist()[0] if len(values) and (values == values[0]).all() else values.tolist()

    described = {
        "name": layer.name,
        "mark": layer.mark,
        "scale": asdict(layer.scale),
        "metres": layer.metres,
        "motion": layer.motion,
        "count": len(runs.rows),
        "stepsADegree": steps,
        "steps": np.diff(whole, axis=0, prepend=0).ravel().tolist(),
        "lengths": column(runs.lengths),
        "rings": column(runs.rings),
        **{
            name: column(layer.rows[name].to_numpy()[runs.rows])
            for name in layer.rows.columns.drop(["geometry", "people"])
        },
    }
    content = json.dumps(described, separators=(",", ":")).encode()
    return Pack(sha256(content).hexdigest()[:20], packed(content))


def description(sheet: Sheet) -> tuple[dict[str, Any], dict[str, str]]:
    """What map.js needs, with layers by their ids, and the packs of those ids."""
    figure = sheet.figure
    packs: dict[str, str] = {}

    def ids(*layers: Layer | None) -> list[str]:
        found = [pack_of(layer) for layer in layers if layer and len(layer.rows)]
        packs.update((pack.id, pack.content) for pack in found)
        return [pack.id for pack in found]

    later = {}
    if sheet.names and sheet.name_zooms is not None:
        rows = np.flatnonzero(sheet.name_zooms > sheet.names.rows["zoom"])
        later = dict(zip(map(str, rows), sheet.name_zooms[rows].round(2).tolist(), strict=True))
    return {
        "alt": figure.alt,
        "fit": sheet.fit,
        **asdict(figure.seen),
        "under": ids(*sheet.under),
        "over": ids(*sheet.over),
        "names": ids(sheet.names),
        "namesLater": later,
        "words": ids(*sheet.words),
        "film": figure.film and {"frames": figure.film.frames, "levels": _levels(figure.film)},
        "growth": figure.growth and asdict(figure.growth),
        "scrolls": not figure.located and figure.person is None,  # the wheel passes over small multiples
        "missing": FAINT,
        "scalePixels": SCALE_PIXELS,
    }, packs


def _levels(film: Film) -> list[list[float]]:
    table = film.levels
    levels = np.zeros((len(film.frames), int(table["group"].to_numpy().max(initial=0)) + 1))
    levels[table["frame"], table["group"]] = table["level"]
    return levels.round(2).tolist()


def markup(sheet: Sheet, *, provenance: str = "", still: str = "", pin: bool = False) -> str:
    """The map's frame, controls and legend. `still` is a picture for where nothing can be drawn."""
    figure, tools = sheet.figure, []
    if figure.growth:
        tools.append(
            '<label class="map-tool map-grow"><span>Grow the circles</span>'
            '<input type="range" min="1" max="100" aria-label="Grow the circles">'
            "<output></output></label>"
        )
    if film := figure.film:
        label, last = escape(film.label), len(film.frames) - 1
        tools.append(
            f'<div class="map-tool map-film"><button data-do="play" aria-pressed="false">{label}</button>'
            f'<input type="range" min="-1" max="{last}" value="-1" aria-label="{label}: the moment"></div>'
        )
    tools += ['<button data-do="pin" class="map-pin">Pin or save</button>'] * pin
    buttons = "".join(
        f'<button data-do="{action}" title="{label}" aria-label="{label}">'
        f'<svg viewBox="0 0 24 24"><path d="{path}"/></svg></button>'
        for action, (label, path) in BUTTONS.items()
    )
    land = f"light-dark({LAND.colours[0]}, {LAND.dark[0]})"
    credit = " · ".join(filter(None, [provenance.removesuffix("."), *sheet.credits]))
    return (
        f'<div class="map-sheet"><div class="map-frame" style="background: {land}">'
        f'<div class="map-still">{still}</div><div class="map-streets"></div>'
        '<div class="map-under"><canvas></canvas></div><div class="map-over"></div>'
        f'<div class="map-words" aria-hidden="true"></div><div class="map-buttons">{buttons}</div>'
        '<p class="map-moment"></p><p class="map-notice" role="status"></p>'
        '<div class="map-foot"><div class="map-scale"></div>'
        f'<p class="map-credit">{escape(credit)}</p></div></div>'
        f'<div class="map-side"><div class="legend">{legend_html(sheet.legend, figure.ramp)}</div>'
        f'<div class="map-tools">{"".join(tools)}</div></div></div>'
    )
