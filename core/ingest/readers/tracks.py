"""GPX and KML, streamed. Entities are refused and links are never followed."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest
from math import isfinite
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

_KML_ROWS = {"fixes": "timed point", "stays": "stay", "places": "line, area or point with no time"}
_LEADING = 500
"""A time comes before a folder's contents, which can be many."""


def _elements(file: File, *tags: str) -> Iterator[tuple[Element, list[Element]]]:
    """Each finished element with one of the tags, without namespaces, and its parents; then forgotten."""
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
                    yield element, parents
                    if parents:
                        parents[-1].remove(element)
        except EntitiesForbidden as error:
            raise MobilensError(f"{file.name} declares XML entities, which are never resolved.") from error


def read_gpx(file: File, _: ReadParams) -> Table:
    def rows(tally: Tally) -> Iterator[tuple[Any, ...]]:
        others = 0
        for point, _ in _elements(file, "trkpt", "wpt", "rtept"):
            if point.tag == "trkpt":
                yield point.findtext("time"), point.get("lat"), point.get("lon")
            else:
                others += 1
        tally.drop("waypoint or point of a route", others)

    if next(rows(Tally()), None) is None:
        raise limits.NotData(f"{file.name} has no track points. Waypoints and routes are not movements.")
    return streamed(file, "GPX", ["time", "lat", "lon"], rows, timezone="UTC")


def read_kml(file: File, params: ReadParams) -> Table:
    """Tracks and timed points are fixes, points with a time span are stays, and the rest is a layer.

    Of fixes and stays, the kind that is asked for is read, or else the more numerous. Places are the layer.
    """
    fixes: list[tuple[Any, ...]] = []
    stays, features = [], []
    for mark, parents in _elements(file, "Placemark"):
        tracks = list(mark.iter("Track"))
        for track in tracks:
            for when, coord in zip_longest(track.findall("when"), track.findall("coord")):
                fixes.append((getattr(when, "text", None), *_lon_lat(getattr(coord, "text", None))))
        if tracks:
            continue
        point = mark.findtext(".//Point/coordinates")
        time = _time([mark, *reversed(parents)]) if point else None
        if time is None or params.kind == "places":
            data = {each.get("name", ""): each.findtext("value") for each in mark.iter("Data")}
            data |= {each.get("name", ""): each.text for each in mark.iter("SimpleData")}
            features.append({"name": mark.findtext("name"), **data, "geometry": _wkb(mark)})
        elif time.tag == "TimeStamp":
            fixes.append((time.findtext("when"), *_lon_lat(point)))
        else:
            stays.append((time.findtext("begin"), time.findtext("end"), *_lon_lat(point)))
    counts = {"fixes": len(fixes), "stays": len(stays), "places": len(features)}
    kind = "fixes" if params.kind == "check-ins" else params.kind
    if not counts.get(kind):
        kind = "fixes" if len(fixes) > len(stays) else "stays" if stays else "places"
    if not counts.pop(kind):
        raise limits.NotData(f"{file.name} has no tracks, points, lines or areas. Links are not followed.")
    if kind == "places":
        names = dict.fromkeys(name for feature in features for name in feature)
        rows = pa.table({name: [feature.get(name) for feature in features] for name in names})
    elif kind == "stays":
        rows = text_table(["start", "end", "lon", "lat"], stays)
    else:
        rows = text_table(["time", "lon", "lat"], fixes)
    return held(
        file, "KML", rows, {f"{_KML_ROWS[each]}, where {kind} are read": counts[each] for each in counts}
    )


def _time(lineage: list[Element]) -> Element | None:
    """A placemark's own time, or else that of the nearest folder or document round it."""
    times = (child for each in lineage for child in each[:_LEADING] if child.tag in ("TimeStamp", "TimeSpan"))
    return next(times, None)


def _lon_lat(text: str | None) -> list[str]:
    return [*(text or "").replace(",", " ").split(), "", ""][:2]


def _wkb(mark: Element) -> bytes | None:
    with suppress(ValueError, shapely.errors.ShapelyError):  # too few vertices, or one that is no number
        return _shape(mark).wkb
    return None


def _shape(mark: Element) -> Any:
    def vertices(element: Element) -> list[list[float]]:
        text = (element.findtext(".//coordinates") or "").replace(", ", ",")
        found = [[float(value) for value in vertex.split(",")[:2]] for vertex in text.split()]
        if not all(len(vertex) == 2 and isfinite(sum(vertex)) for vertex in found):
            raise ValueError
        return found

    def polygon(element: Element) -> Any:
        shell, *holes = (vertices(ring) for ring in element.iter("LinearRing"))
        return shapely.Polygon(shell, holes)

    if areas := [polygon(each) for each in mark.iter("Polygon")]:
        return areas[0] if len(areas) == 1 else shapely.MultiPolygon(areas)
    if lines := [vertices(each) for each in mark.iter("LineString")]:
        return shapely.LineString(lines[0]) if len(lines) == 1 else shapely.MultiLineString(lines)
    points = [vertex for each in mark.iter("Point") for vertex in vertices(each)]
    return shapely.Point(points[0]) if len(points) == 1 else shapely.MultiPoint(points)
