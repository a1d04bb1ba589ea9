"""A map laid out on its ground. The browser and pictures both draw this, so they cannot differ."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import shapely

from ...compute.weak import once_for_each
from ...data.geo import Floats, unwrap
from ...data.place_names import TOWNS_CREDIT
from ...ground.water import WATER_CREDITS
from .. import marks
from ..figure import Bounds, Key, Layer, Map
from .fields import surfaces
from .ground import Ground, region_of
from .lettering import boxes, giving_way, own_words
from .viewport import Viewport

MARGIN = 0.03
SMALL_MAP = (440, 360)
"""In pixels. Names are set to be clear at this size, and so at any larger."""
LIGHT_VERTICES = 5_000
"""A context layer of up to this many lies over the figure's areas. A larger one is quicker under them."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Sheet:
    """From the bottom: `under`, `over`, the ground's `names`, and the figure's own `words`."""

    figure: Map
    ground: tuple[Layer, ...] = ()
    """Those of the layers that are not the figure's, and so outlast it."""
    under: tuple[Layer, ...] = ()
    over: tuple[Layer, ...]
    names: Layer | None = None
    name_zooms: Floats | None = None
    """From which zoom each of those shows on this map, where the figure's words come first."""
    words: list[Layer]
    legend: tuple[Key, ...]
    credits: tuple[str, ...] = ()

    @property
    def fit(self) -> Bounds:
        return marks.padded(self.figure.bounds, MARGIN)


def laid_out(figure: Map, ground: Ground) -> Sheet:
    region = region_of(figure.bounds)
    near = partial(_round_the_meridian, (region[0] + region[2]) / 2)
    layers = [
        near(each)
        for layer in figure.layers
        for each in (surfaces(layer) if layer.mark == "field" else [layer])
    ]
    words, taken = own_words(layers, Viewport.fitting(figure.seen.view or figure.bounds, *SMALL_MAP))
    solid = [layer for layer in layers if layer.mark == "areas"]
    others = [layer for layer in layers if layer.mark in ("points", "rings", "lines")]
    if not figure.located:
        credit = tuple(filter(None, [figure.credit]))
        return Sheet(figure=figure, over=(*solid, *others), words=words, legend=figure.legend, credits=credit)
    context = [(near(layer), key) for layer, key in ground.context()]
    light = [layer for layer, _ in context if _vertices(layer) <= LIGHT_VERTICES]
    names = ground.names(region)
    credits = [
        each.credit for each in (ground.streets, *(each for each in ground.layers if each.drawn)) if each
    ]
    heavy = [layer for layer, _ in context if layer not in light]
    under = ground.water(region), *map(near, ground.ways(region)), *heavy
    return Sheet(
        figure=figure,
        ground=(*under, *light, names),
        under=under,
        over=(*solid, *light, *others),
        names=names,
        name_zooms=giving_way(_name_boxes(names), names.rows["zoom"].to_numpy(), taken),
        words=words,
        legend=(*figure.legend, *(key for _, key in context)),
        credits=tuple(dict.fromkeys(filter(None, [*credits, TOWNS_CREDIT, *WATER_CREDITS]))),
    )


def _round_the_meridian(middle: float, layer: Layer) -> Layer:
    """On a map of the Pacific, with longitudes that run on across the 180th meridian."""
    if abs(middle) < 90 or not np.any(np.abs(_longitudes(layer) - middle) > 180):
        return layer
    shapes = shapely.transform(
        layer.rows.geometry.to_numpy(), lambda lon, lat: (unwrap(lon, middle), lat), interleaved=False
    )
    return replace(layer, rows=layer.rows.set_geometry(shapes))


@once_for_each
def _longitudes(layer: Layer) -> Floats:
    return layer.rows.total_bounds[::2]


_name_boxes = once_for_each(boxes)


@once_for_each
def _vertices(layer: Layer) -> int:
    return int(shapely.get_num_coordinates(layer.rows.geometry.to_numpy()).sum())
