"""A map as an interactive pydeck deck."""

import math
from typing import Any

import numpy as np
import pandas as pd
import pydeck as pdk
import shapely
from pydeck.bindings.json_tools import serialize

from ...data.geo import Floats, unwrap
from ..colours import channels
from ..figure import Layer, Map
from .viewport import Viewport, outlines

PIXELS = '"pixels"'  # without the inner quotes pydeck takes a string for an expression
DECIMALS = 5  # about a metre


class _CompactDeck(pdk.Deck):  # type: ignore[misc]
    """Parsing the JSON is most of a redraw, and pydeck's own is indented."""

    def to_json(self) -> str:
        return serialize(self, compact=True)


def to_deck(figure: Map, viewport: Viewport, style_url: str | None = None, magnify: float = 1) -> pdk.Deck:
    """Without a `style_url` the deck makes no request. `magnify` enlarges the view and all its marks."""
    deck = _CompactDeck(
        [_deck_layer(layer, viewport.lon, magnify) for layer in figure.layers if len(layer.rows)],
        initial_view_state=pdk.ViewState(
            longitude=viewport.lon, latitude=viewport.lat, zoom=viewport.zoom + math.log2(magnify)
        ),
        tooltip={"text": "{t}"},
        **({"map_provider": "maplibre", "map_style": style_url} if style_url else {"map_provider": None}),
    )
    for attribute in [name for name in vars(deck) if name.endswith("_key")]:
        setattr(deck, attribute, None)  # pydeck copies API keys in from the environment
    return deck


def _deck_layer(layer: Layer, middle_lon: float, magnify: float) -> pdk.Layer:
    def placed(coordinates: Floats) -> list[Any]:
        coordinates[:, 0] = unwrap(coordinates[:, 0], middle_lon)
        return coordinates.round(DECIMALS).tolist()

    owners: Any = slice(None)
    if layer.mark in ("lines", "areas"):
        shapes, owners = outlines(layer)
        positions = [
            [placed(run) for run in runs] if layer.mark == "areas" else placed(runs[0]) for runs in shapes
        ]
    else:
        positions = placed(shapely.get_coordinates(layer.rows["geometry"].to_numpy()))
    rows = {
        name: layer.rows[name].to_numpy()[owners] for name in ("colour", "opacity", "size", "text", "key")
    }
    columns: dict[str, list[Any]] = {"p": positions}

    def accessor(letter: str, values: np.ndarray) -> Any:
        """A value that all rows share is sent once."""
        if (values == values[:1]).all():
            return values[0].tolist() if len(values) else None
        columns[letter] = values.tolist()
        return letter

    which, distinct = pd.factorize(rows["colour"])
    rgb = channels(distinct)[which]
    colour = accessor("c", np.column_stack([rgb, (rows["opacity"].clip(0, 1) * 255).round().astype(int)]))
    size = accessor("s", (rows["size"] * magnify).round(1))
    for letter, column in (("t", "text"), ("k", "key")):
        if rows[column].any():
            # deck.gl evaluates a string that starts with @@.
            columns[letter] = [
                f"\u200b{words}" if words.startswith("@@") else words for words in rows[column]
            ]

    outline = {"line_width_units": PIXELS, "stroked": True}
    dot = {"type": "ScatterplotLayer", "get_position": "p", "get_radius": size, "radius_units": PIXELS}
    options: dict[str, Any]
    match layer.mark:
        case "points":
            options = {**dot, "get_fill_color": colour}
        case "rings":
            options = {**dot, **outline, "get_fill_color": [0, 0, 0, 0], "get_line_color": colour}
            options["get_line_width"] = accessor("w", ring_width(rows["size"]).round(1))
        case "lines":
            options = {"type": "PathLayer", "get_path": "p", "get_color": colour, "get_width": size}
            options |= {"width_units": PIXELS, "joint_rounded": True, "cap_rounded": True}
        case "areas":
            options = {"type": "PolygonLayer", "get_polygon": "p", "get_fill_color": colour, **outline}
            options |= {"get_line_width": size, "stroked": bool(rows["size"].any())}
            if options["stroked"]:
                options["get_line_color"] = accessor("o", rgb)
        case "labels":
            options = {"type": "TextLayer", "get_position": "p", "get_text": "t", "get_size": size}
            options |= {"get_color": colour, "character_set": '"auto"', "font_weight": 600}
            options |= {"font_family": '"Source Sans, sans-serif"', "font_settings": {"fontSize": 40}}
    data = [dict(zip(columns, values, strict=True)) for values in zip(*columns.values(), strict=True)]
    return pdk.Layer(data=data, id=layer.name, pickable="t" in columns and layer.mark != "labels", **options)


def ring_width(radius: Floats) -> Floats:
    return np.clip(radius / 3, 1, 3)
