"""Format 3 to format 4: a pinned map's rows held their colours, where they now hold values on a scale."""

from collections.abc import Callable
from typing import Any

import geopandas as gpd
import pandas as pd

from ...views.figure import Layer, Scale
from .codec import Decoder


class Format3Decoder(Decoder):
    def __init__(self, read: Callable[[str], bytes]) -> None:
        super().__init__(read)
        self._converter.register_structure_hook(Layer, self._layer)

    def _layer(self, encoded: dict[str, Any], _: Any) -> Layer:
        rows = self.frame(encoded["rows"], gpd.GeoDataFrame)
        values, colours = pd.factorize(rows.pop("colour"))
        rows = rows.assign(value=values.astype(float), group=-1, frame=-1)
        return Layer(encoded["name"], encoded["mark"], rows, Scale(tuple(colours)))
