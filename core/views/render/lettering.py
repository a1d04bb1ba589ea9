"""Where a map's words stand, and from which zoom. It is settled here once, for the browser and pictures."""

import textwrap
from dataclasses import replace
from unicodedata import east_asian_width

import numpy as np
import shapely

from ...data.geo import Floats
from ..figure import Layer
from .viewport import WORLD_PIXELS, Viewport, northing

LETTER_WIDTH, LINE_HEIGHT = 0.53, 1.05
LINE_LETTERS, BADGE_PIXELS = 17, 11
GROUND_GAP = np.array([0, 0, 22, 16, 0, 0])
"""The pixels kept clear across and down on each side of the ground's names, so that they stay sparse."""
SIDES = np.array([[1, 0], [-1, 0], [0, 1], [0, -1]])
EDGE_PIXELS = (4, 18)
"""Across and down, where the credit lies."""
ALWAYS = -9.0


def boxes(layer: Layer) -> Floats:
    """Rows of three pairs, each across and down: the position at zoom 0, half the size, and an offset."""
    rows = layer.rows
    lon, lat = shapely.get_coordinates(rows.geometry.to_numpy()).T
    lines = [text.split("\n") for text in rows["text"]]
    extent = np.reshape([(max(map(_letters, each)), len(each)) for each in lines], (-1, 2))
    half = extent * [LETTER_WIDTH, LINE_HEIGHT] * rows[["size"]].to_numpy() / 2
    place = np.column_stack([lon, -northing(lat)]) * WORLD_PIXELS / 360
    return np.hstack([place, np.maximum(half, BADGE_PIXELS * (layer.mark == "labels")), 0 * half])


def _letters(text: str) -> float:
    return len(text) + 0.9 * sum(east_asian_width(each) == "W" for each in text)


def _parting_zooms(box: Floats, others: Floats) -> Floats:
    """The zoom from which each of the others stays clear of the box."""
    apart, offset = others[:, :2] - box[:2], others[:, 4:] - box[4:]
    lacking = others[:, 2:4] + box[2:4] - np.where(apart, np.sign(apart) * offset, np.abs(offset))
    with np.errstate(divide="ignore", invalid="ignore"):
        return np.log2(np.where(lacking > 0, lacking / np.abs(apart), 0).min(axis=1)).clip(ALWAYS, 30)


def _first_zoom(box: Floats, others: Floats, zooms: Floats) -> float:
    """From which the box touches none of the others that show by then."""
    parting = _parting_zooms(box, others)
    return float(parting[parting > zooms].max(initial=ALWAYS))


def thinned(layer: Layer, earliest: Floats) -> Layer:
    """Labels that each show once there is room beside all those before them, and then stay."""
    own, zooms = boxes(layer), earliest.astype(float)
    spaced = own + GROUND_GAP
    for at in range(len(own)):
        zooms[at] = max(zooms[at], _first_zoom(spaced[at], spaced[:at], zooms[:at]))
    return _placed(layer, own, zooms)


def giving_way(each: Floats, zooms: Floats, obstacles: Floats) -> Floats:
    """The zooms of boxes that must also keep clear of some that come first."""
    for obstacle in obstacles:
        zooms = np.maximum(zooms, _parting_zooms(obstacle, each))
    return zooms


def own_words(layers: list[Layer], usual: Viewport) -> tuple[list[Layer], Floats]:
    """A figure's labels, and its names on that side of their badges that is clear in a `usual` view.

    Also returns the room that they take.
    """
    placed = [each for each in layers if each.mark == "labels"]
    taken = np.vstack([np.empty((0, 6)), *map(boxes, placed)])
    placed = [_placed(each, boxes(each), np.full(len(each.rows), ALWAYS)) for each in placed]
    zooms = np.full(len(taken), ALWAYS)
    for layer in (each for each in layers if each.mark == "names"):
        text = [
            textwrap.fill(each, LINE_LETTERS, max_lines=3, placeholder="…", break_on_hyphens=False)
            for each in layer.rows["text"]
        ]
        layer, first = replace(layer, rows=layer.rows.assign(text=text)), len(taken)
        pixels = usual.to_pixels(shapely.get_coordinates(layer.rows.geometry.to_numpy()))
        for box, at in zip(boxes(layer), pixels - [usual.width / 2, usual.height / 2], strict=True):
            offsets = SIDES * (box[2:4] + BADGE_PIXELS + 3)
            sides = np.hstack([np.tile(box[:4], (len(SIDES), 1)), offsets])
            clear = np.array([_first_zoom(side, taken, zooms) for side in sides])
            cut = (
                np.abs(at + offsets) + box[2:4] > np.array([usual.width, usual.height]) / 2 - EDGE_PIXELS
            ).any(axis=1)
            best = np.lexsort((-SIDES @ at, np.maximum(clear, usual.zoom) + 2 * cut))[
                0
            ]  # outwards, if that is free
            taken, zooms = np.vstack([taken, sides[best]]), np.append(zooms, clear[best])
        placed.append(_placed(layer, taken[first:], zooms[first:]))
    return placed, taken


def _placed(layer: Layer, own: Floats, zooms: Floats) -> Layer:
    half, _, right, down = own[:, 2:].round(1).T
    return replace(
        layer, rows=layer.rows.assign(zoom=np.ceil(zooms * 100) / 100, half=half, right=right, down=down)
    )
