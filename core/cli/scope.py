"""The options that both methods share: as published, the study area and the zones to name places from."""

import argparse
from pathlib import Path

from ..data.layers import ContextLayer
from ..errors import MobilensError
from ..ingest import dropped_note, read_layer
from ..workshop.document import Document
from .inputs import printable


def add_scope_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--as-published", action="store_true", help="turn off every departure from the paper")
    parser.add_argument("--area", type=Path, metavar="FILE", help="polygons of the study area")
    parser.add_argument("--zones", type=Path, metavar="FILE", help="named polygons, to name places after")


def scope_paths(arguments: argparse.Namespace) -> list[Path]:
    return [path for path in (arguments.area, arguments.zones) if path]


def _layer(path: Path) -> ContextLayer:
    if note := dropped_note(features := read_layer(path)):
        print(printable(note))
    return ContextLayer(path.stem.replace("_", " "), features)


def area_fields(arguments: argparse.Namespace) -> dict[str, str]:
    if not arguments.area:
        return {}
    layer = _layer(arguments.area)
    return {"area_wkt": layer.outline_wkt(), "area_name": layer.name}


def new_document(arguments: argparse.Namespace) -> Document:
    """Both methods start as published or not, for a project that is saved."""
    document = Document().as_published(arguments.as_published)
    if arguments.zones and not (document := document.put(_layer(arguments.zones))).zones:
        raise MobilensError(
            f"{arguments.zones.name} needs two or more polygons, and a column of their names."
        )
    return document
