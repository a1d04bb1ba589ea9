"""The options that both methods share: as published, the study area and the zones to name places from."""

import argparse
from pathlib import Path

from ..data.layers import ContextLayer
from ..errors import MobilensError
from ..ingest import dropped_note
from ..ingest.extras import Guesses, layer_in
from ..workshop.document import Document
from .inputs import printable
from .side_files import SideFile

_SETTINGS = ("layer", "crs", "swap_lat_lon", "encoding")
AREA = SideFile("area", "polygons of the study area", _SETTINGS)
ZONES = SideFile("zones", "named polygons, to name places after", _SETTINGS)


def add_scope_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--as-published", action="store_true", help="turn off every departure from the paper")
    AREA.add_arguments(parser)
    ZONES.add_arguments(parser)


def scope_paths(arguments: argparse.Namespace) -> list[Path]:
    return [path for path in (arguments.area, arguments.zones) if path]


def _layer(file: SideFile, arguments: argparse.Namespace) -> ContextLayer:
    with file.reading(arguments) as params:
        features = layer_in(path := getattr(arguments, file.name), params, Guesses(), areas=True)
    if note := dropped_note(features):
        print(printable(note))
    return ContextLayer(path.stem.replace("_", " "), features)


def area_fields(arguments: argparse.Namespace) -> dict[str, str]:
    if not arguments.area:
        return {}
    layer = _layer(AREA, arguments)
    return {"area_wkt": layer.outline_wkt(), "area_name": layer.name}


def new_document(arguments: argparse.Namespace) -> Document:
    """Both methods start as published or not, for a project that is saved."""
    document = Document().as_published(arguments.as_published)
    if arguments.zones and not (document := document.put(_layer(ZONES, arguments))).zones:
        raise MobilensError(
            f"{arguments.zones.name} needs two or more polygons, and a column of their names."
        )
    return document
