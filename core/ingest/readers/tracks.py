"""GPX and KML, streamed. Entities are refused and links are never followed."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import Any
from xml.etree.ElementTree import Element

import pyarrow as pa
import shapely
from defusedxml import ElementTree, EntitiesForbidden

from ...errors import MobilensError
from .. import limits
from ..params import ReadParams
from .files import File
from .table import Table, Tally, held, streamed, text_table


def _elements(file: File, *tags: str) -> Iterator[Element]:
    """Each finished element with one of the tags, without namespaces, and then forgotten."""
    parents: list[Element] = []
    with file.open() as stream:
        try:
            for event, element in ElementTree.iterparse(stream, ("start", "end")):
                if event == "start":
                    parents.append(element)
                    if len(parents) > limits.NESTED_ELEMENTS:
                        limits.check_limit(
                            len(parents), limits.NESTED_ELEMENTS, f"{file.name} nests too deep"
                        )
                    continue
                parents.pop()
                element.tag = element.tag.rpartition("}")[2]
                if element.tag in tags:
                    yield element
                    if parents:
                        parents[-1].remove(element)
        except EntitiesForbidden as error:
            raise MobilensError(f"{file.name} declares XML entities, which are never resolved.") from error


def read_gpx(file: File, _: ReadParams) -> Table:
    def rows(_: Tally) -> Iterator[tuple[Any, ...]]:
        for point in _elements(file, "trkpt"):
            yield point.findtext("time"), point.get("lat"), point.get("lon")

    if next(rows(Tally()), None) is None:
        raise limits.NotData(f"{file.name} has no track points. Waypoints and routes are not movements.")
    return streamed(file, "GPX", ["time", "lat", "lon"], rows, timezone="UTC")


def read_kml(file: File, _: ReadParams) -> Table:
    """Tracks and timed points are fixes, points with a time span are stays, and the rest is a layer."""
    fixes: list[tuple[Any, ...]] = []
    stays, features = [], []
    for mark in _elements(file, "Placemark"):
        tracks = list(mark.iter("Track"))
        for track in tracks:
            for when, coord in zip_longest(track.findall("when"), track.findall("coord")):
                fixes.append((getattr(when, "text", None), *_lon_lat(getattr(coord, "text", None))))
        point = mark.findtext("Point/coordinates")
        if point and (time := mark.findtext("TimeStamp/when")):
            fixes.append((time, *_lon_lat(point)))
        elif point and mark.find("TimeSpan") is not None:
            stays.append((mark.findtext("TimeSpan/begin"), mark.findtext("TimeSpan/end"), *_lon_lat(point)))
        elif not tracks and (shape := _shape(mark)):
            data = {each.get("name", ""): each.findtext("value") for each in mark.iter("Data")}
            data |= {each.get("name", ""): each.text for each in mark.iter("SimpleData")}
            features.append({"name": mark.findtext("name"), **data, "geometry": shape.wkb})
    if fixes:
        return held(file, "KML", text_table(["time", "lon", "lat"], fixes))
    if stays:
        return held(file, "KML", text_table(["start", "end", "lon", "lat"], stays))
    if not features:
        raise limits.NotData(f"{file.name} has no tracks, points, lines or areas. Links are not followed.")
    names = dict.fromkeys(name for feature in features for name in feature)
    return held(file, "KML", pa.table({name: [feature.get(name) for feature in features] for name in names}))


def _lon_lat(text: str | None) -> list[str]:
    return [*(text or "").replace(",", " ").split(), "", ""][:2]


def _shape(mark: Element) -> Any:
    def vertices(element: Element) -> list[list[float]]:
        text = (element.findtext(".//coordinates") or "").replace(", ", ",")
        return [[float(value) for value in vertex.split(",")[:2]] for vertex in text.split()]

    def polygon(element: Element) -> Any:
        shell, *holes = (vertices(ring) for ring in element.iter("LinearRing"))
        return shapely.Polygon(shell, holes)

    if areas := [polygon(each) for each in mark.iter("Polygon")]:
        return areas[0] if len(areas) == 1 else shapely.MultiPolygon(areas)
    if lines := [vertices(each) for each in mark.iter("LineString")]:
        return shapely.LineString(lines[0]) if len(lines) == 1 else shapely.MultiLineString(lines)
    points = [vertex for each in mark.iter("Point") for vertex in vertices(each)]
    return shapely.Point(points[0]) if len(points) == 1 else shapely.MultiPoint(points)
