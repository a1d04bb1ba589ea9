"""Giving a project its city's streets."""

from dataclasses import replace
from functools import partial
from os import PathLike
from pathlib import Path

import numpy as np
import shapely

from ..compute.parallel import Progress, unwatched
from ..compute.recipe import Recipe
from ..data.area import Area, area_of
from ..data.dataset import Dataset
from ..data.geo import Floats
from ..data.layers import ContextLayer
from ..errors import MobilensError, explained
from ..ground.osm import Extract, read_extract
from ..ground.shapes import Bounds
from ..ground.streets import Streets
from ..ingest.summary import used_positions
from ..views.marks import bounds_of
from .document import Document
from .project import Project

MARGIN_DEGREES, MARGIN_SHARE, ROUND_DEGREES = 0.1, 0.25, 0.25
SAMPLED_ROWS = 200_000


def add_streets(project: Project, path: str | PathLike[str], progress: Progress = unwatched) -> Streets:
    """Put an OpenStreetMap extract under a project's maps, in place of any earlier one.

    It is cut to a wide box round the data in the study area. Its motorways and its metro and tram lines
    become context layers.

    Args:
        project: A project with data.
        path: An `.osm.pbf` or `.osm` file.
        progress: Told the share that is done. An exception raised from it leaves the project as it was.

    Returns:
        The streets, whose `features` are a GeoDataFrame with a `kind` for each.

    Example:
        >>> with open("road.osm", "w") as file:
        ...     _ = file.write('''<osm version="0.6">
        ...         <node id="1" lat="-33.45" lon="-70.7"/><node id="2" lat="-33.45" lon="-70.6"/>
        ...         <way id="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="primary"/></way></osm>''')
        >>> project = Project(dataset=read("sample_data/simulated_gps.parquet"))
        >>> add_streets(project, "road.osm").features["kind"].tolist()
        ['main road']
    """
    frame = _frame(project, lambda _: progress(0))
    try:
        extract = read_extract(Path(path), frame, progress)
    except (FileNotFoundError, IsADirectoryError) as error:
        raise MobilensError(explained(error)) from error
    project.edit(partial(_with_extract, extract))
    return extract.streets


def _frame(project: Project, progress: Progress) -> Bounds:
    """The box is kept and shown, so its edges are round numbers that give away nobody's position."""
    dataset = project.data()
    area = project.results.get(Recipe(area_of, dataset, project.document.mobilicities.area), progress)
    step = dataset.row_count // SAMPLED_ROWS + 1 if dataset.towers is None else 1
    lat, lon = np.hstack(dataset.map(partial(_positions_in, area, step), progress))
    if not len(lat):  # only the user's own polygons can be empty
        lon, lat = shapely.get_coordinates(shapely.from_wkt(area.wkt)).T
    low, high = np.reshape(bounds_of(lat, lon), (2, 2))
    margin = np.maximum(MARGIN_SHARE * (high - low), MARGIN_DEGREES)
    west, south = (np.floor((low - margin) / ROUND_DEGREES) * ROUND_DEGREES).tolist()
    east, north = (np.ceil((high + margin) / ROUND_DEGREES) * ROUND_DEGREES).tolist()
    west, east = (west, east) if east - west < 360 else (-180, 180)
    return west, max(south, -90), east, min(north, 90)


def _positions_in(area: Area, step: int, part: Dataset, _: Progress) -> Floats:
    positions = np.stack([each[::step] for each in used_positions(part)])
    return positions[:, area.contains(*positions)]


def _with_extract(extract: Extract, document: Document) -> Document:
    """An earlier extract's layers are known by their credit. The user's own keep their names."""
    credit = extract.streets.credit
    own = {layer.name for layer in document.layers if layer.credit != credit}
    stale = {layer.name for layer in document.layers} - own
    for layer in extract.layers:
        while layer.name in own:
            layer = replace(layer, name=f"{layer.name} (OpenStreetMap)")
        document = document.put(layer)
        stale.discard(layer.name)
    for name in stale:
        document = document.remove(ContextLayer, name)
    return document.put(extract.streets)
