"""Colours that read on light and dark backgrounds alike, so no figure depends on the theme."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from .figure import Scale

GREY = "#7a8594"
FAINT = "#aab2bd"
ACCENT = "#2a7fc9"
CONTRAST = "#d9541e"
INK, SOFT_INK = "#1c2430", "#5b6675"  # for pictures and reports only, which are always on white
INKED = Scale((INK,), dark=("#eef1f5",))
LAND = Scale(("#f6f5f1",), dark=("#212832",))
WATER = Scale(("#c9dde9",), dark=("#081420",))

# The first eight stay apart under the common kinds of colour blindness.
CATEGORIES = (
    *(ACCENT, "#e69f00", "#009e73", "#cc6aa7", "#7a5bd0", CONTRAST, "#56c1e9", "#8f9a1b"),
    *("#c2294b", "#14777d", "#a06a3c", "#f08fa0", "#4b57b8", "#5fc45a", "#a13aa8", "#d6c22e"),
    *("#3fcfb4", "#b79af0", "#55742a", "#ff8c5a", "#5b7f9e", "#96485f", "#c7a679", "#e83ec0"),
)
SEQUENTIAL = ("#f3d36b", "#63bf94", "#2a8fbd", "#4a4fb0")
DENSITY = Scale(
    ("#f2c879", "#ec8c4d", "#cf3f52", "#8a1a72"), dark=("#6a5acd", "#b04fc0", "#f2668b", "#ffd98a")
)


def category(index: ArrayLike) -> NDArray[np.str_]:
    """The colours of categories counted from 0. Past the list, they come round again darker and paler."""
    turn, base = np.divmod(np.asarray(index, int), len(CATEGORIES))
    colours = np.array(CATEGORIES)[base]
    if not turn.any():
        return colours
    towards, strength = np.where(turn % 2, 0, 255).reshape(-1, 1), (turn / (turn + 1.5)).reshape(-1, 1) * 0.8
    mixed = (channels(colours.ravel()) * (1 - strength) + towards * strength).round().astype(int)
    return np.array(["#{:02x}{:02x}{:02x}".format(*each) for each in mixed]).reshape(turn.shape)


def channels(colours: ArrayLike) -> NDArray[np.int64]:
    """Red, green and blue of `#rrggbb` colours, one row each."""
    packed = np.array([int(colour[1:], 16) for colour in np.atleast_1d(colours)], dtype=np.int64)
    return packed[:, None] >> np.array([16, 8, 0]) & 255


def ramp(fractions: ArrayLike, stops: tuple[str, ...] = SEQUENTIAL) -> list[str]:
    """Colours along a scale, for fractions from 0 to 1. A missing fraction is grey."""
    at = np.atleast_1d(np.asarray(fractions, float))
    along = np.linspace(0, 1, len(stops))
    mixed = np.column_stack([np.interp(np.nan_to_num(at), along, each) for each in channels(stops).T])
    return [
        FAINT if missing else f"#{red:02x}{green:02x}{blue:02x}"
        for missing, (red, green, blue) in zip(np.isnan(at), mixed.round().astype(int).tolist(), strict=True)
    ]


def categories(numbers: ArrayLike) -> Scale:
    """The scale on which 0, 1, 2… have the colours of these categories."""
    return Scale(tuple(category(numbers).tolist()))


def painted(values: ArrayLike, scale: Scale) -> list[str]:
    """Each value's colour on a light page."""
    at = np.asarray(values, float)
    if scale.domain:
        low, high = scale.domain
        return ramp((at - low) / (high - low or 1), scale.colours)
    return np.array([*scale.colours, FAINT])[np.nan_to_num(at, nan=-1).astype(int)].tolist()
