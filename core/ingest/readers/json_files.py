"""JSON: Google's three kinds of location history, and GeoJSON."""

import json
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from typing import IO, Any

import ijson
import numpy as np

from ...errors import MobilensError
from .. import limits
from ..params import ReadParams
from .files import File
from .gis import from_geojson
from .table import Table, Tally, streamed

Rows = Iterator[tuple[Any, ...]]
STAY = ["start", "end", "lat", "lon"]
OVERLAP = "journey between visits"


def read_json(file: File, params: ReadParams) -> Table:
    if re.match(rb'\W*"locations"\s*:', file.head(256)):
        return _records_table(file)
    try:
        document = json.loads(file.whole())
    except RecursionError:
        raise MobilensError(f"{file.name} nests too deep.") from None
    if isinstance(document, list):
        document = {"semanticSegments": document}
    if "type" in document and document.keys() & {"features", "geometry", "coordinates"}:
        return from_geojson(file, document)
    if "locations" in document:
        return _records_table(file)
    if "timelineObjects" in document:
        columns = ["start", "end", "latitudeE7", "longitudeE7"]
        return streamed(file, "Google Semantic History", columns, lambda tally: _place_visits(file, tally))
    segments = [each for each in document.get("semanticSegments", []) if isinstance(each, dict)]
    if params.kind not in ("fixes", "check-ins") and any(
        "visit" in each and "endTime" in each for each in segments
    ):
        return streamed(file, "Google Timeline", STAY, lambda tally: _visits(segments, tally))
    if any(each.keys() & {"timelinePath", "activity"} for each in segments):
        return streamed(
            file, "Google Timeline", ["time", "lat", "lon"], lambda tally: _paths(segments, tally)
        )
    raise limits.NotData(
        f"{file.name} is neither GeoJSON nor a Google location history with visits or paths."
    )


class _Shallow:
    """A stream of JSON that is refused once it nests too deep, which would cost the parser its square."""

    def __init__(self, stream: IO[bytes], name: str) -> None:
        self.stream, self.name, self.depth = stream, name, 0
        if stream.peek(3)[:3] == b"\xef\xbb\xbf":  # type: ignore[attr-defined]
            stream.read(3)

    def read(self, size: int) -> bytes:
        chunk = self.stream.read(size)
        brackets = np.frombuffer(chunk.translate(None, _NOT_BRACKETS), np.uint8)
        if len(brackets):
            depths = self.depth + np.cumsum(np.where(brackets & 2, 1, -1))  # that bit is set in [ and {
            limits.check_limit(depths.max(), limits.NESTED_ELEMENTS, f"{self.name} nests too deep")
            self.depth = max(depths[-1], 0)
        return chunk


_NOT_BRACKETS = bytes(set(range(256)) - set(b"[]{}"))


def _records_table(file: File) -> Table:
    columns = ["time", "latitudeE7", "longitudeE7", "accuracy"]
    return streamed(file, "Google Records", columns, lambda _: _records(file))


def _records(file: File) -> Rows:
    with file.open() as stream:
        for fix in ijson.items(_Shallow(stream, str(file.name)), "locations.item", use_float=True):
            yield _stamp(fix, "timestamp"), fix.get("latitudeE7"), fix.get("longitudeE7"), fix.get("accuracy")


def _stamp(node: dict[str, Any], name: str) -> Any:
    return node.get(name) or node.get(f"{name}Ms")


def _place_visits(file: File, tally: Tally) -> Rows:
    objects = json.loads(file.whole())["timelineObjects"]
    visits = [each["placeVisit"] for each in objects if "placeVisit" in each]
    tally.drop(OVERLAP, len(objects) - len(visits))
    for visit in visits:
        span, place = visit.get("duration", {}), visit.get("location", {})
        lat, lon = (
            place.get("latitudeE7", visit.get("centerLatE7")),
            place.get("longitudeE7", visit.get("centerLngE7")),
        )
        yield _stamp(span, "startTimestamp"), _stamp(span, "endTimestamp"), lat, lon


def _position(place: Any) -> list[str]:
    """Android writes `48.85°, 2.35°`, often under `latLng`; iOS writes `geo:48.85,2.35`."""
    text = place.get("latLng") if isinstance(place, dict) else place
    return [*re.findall(r"-?\d+\.?\d*", str(text)), "", ""][:2]


def _visits(segments: list[dict[str, Any]], tally: Tally) -> Rows:
    visits = [each for each in segments if "visit" in each]
    outer = [each for each in visits if int(each["visit"].get("hierarchyLevel", 0)) == 0]
    tally.drop(OVERLAP, len(segments) - len(visits))
    tally.drop("visit inside another visit", len(visits) - len(outer))
    for each in outer:
        place = each["visit"].get("topCandidate", {}).get("placeLocation")
        yield each.get("startTime"), each.get("endTime"), *_position(place)


def _paths(segments: list[dict[str, Any]], tally: Tally) -> Rows:
    paths = [each for each in segments if "timelinePath" in each]
    journeys = [] if paths else [each for each in segments if "activity" in each]
    tally.drop("visit or journey, where paths are read", len(segments) - len(paths) - len(journeys))
    for path in paths:
        for point in path["timelinePath"]:
            time, minutes = point.get("time"), point.get("durationMinutesOffsetFromStartTime")
            if time is None and minutes is not None:
                time = (
                    datetime.fromisoformat(path["startTime"]) + timedelta(minutes=float(minutes))
                ).isoformat()
            yield time, *_position(point.get("point"))
    for journey in journeys:
        for end in ("start", "end"):
            yield journey.get(f"{end}Time"), *_position(journey["activity"].get(end))
