"""JSON: Google's three kinds of location history, and GeoJSON."""

import json
import re
from collections.abc import Iterator
from datetime import datetime, timedelta
from functools import partial
from typing import IO, Any

import ijson
import numpy as np
import pyarrow as pa

from ...errors import MobilensError
from .. import limits
from ..params import ReadParams
from ..parse.times import parse_times
from .decoding import encoding_of
from .files import File
from .gis import from_geojson
from .table import Table, Tally, streamed

Rows = Iterator[tuple[Any, ...]]
Entries = list[dict[str, Any]]
STAY = ["start", "end", "lat", "lon"]
OVERLAP = "journey between visits"
NESTED = "visit inside another visit"
NO_POSITION = "signal with no position"


def read_json(file: File, params: ReadParams) -> Table:
    if re.match(rb'\W*"locations"\s*:', file.head(256)):
        return _records_table(file)
    try:
        document = _document(file, params)
    except RecursionError:
        raise MobilensError(f"{file.name} nests too deep.") from None
    if not isinstance(document, dict):
        document = {"semanticSegments": document if isinstance(document, list) else []}
    if "type" in document and document.keys() & {"features", "geometry", "coordinates"}:
        return from_geojson(file, document)
    if "locations" in document:
        return _records_table(file)
    if "timelineObjects" in document:
        columns = ["start", "end", "latitudeE7", "longitudeE7"]
        return streamed(file, "Google Semantic History", columns, partial(_place_visits, file, params))
    segments, signals = (
        [each if isinstance(each, dict) else {} for each in document.get(name) or []]
        for name in ("semanticSegments", "rawSignals")
    )
    has_fixes = any(each.keys() & {"timelinePath", "activity"} for each in segments) or any(
        "position" in each for each in signals
    )
    has_visits = any("visit" in each and "endTime" in each for each in segments)
    if has_visits and not (has_fixes and params.kind in ("fixes", "check-ins")):
        return streamed(file, "Google Timeline", STAY, partial(_visits, segments, signals))
    if has_fixes:
        columns = ["time", "lat", "lon", *["accuracy"] * bool(signals)]
        return streamed(
            file,
            "Google Timeline",
            columns,
            lambda tally: (row[: len(columns)] for row in _fixes(segments, signals, tally)),
        )
    raise limits.NotData(
        f"{file.name} is neither GeoJSON nor a Google location history with visits or paths."
    )


def _document(file: File, params: ReadParams) -> Any:
    content = file.whole()
    if not content.strip():
        raise limits.NotData(f"{file.name} is empty.")
    encoding = encoding_of(content, file, params.encoding)
    return json.loads(content.decode(encoding, "replace").removeprefix("\ufeff"))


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
    columns = ["time", "latitudeE7", "longitudeE7", "accuracy", "deviceTag"]
    return streamed(file, "Google Records", columns, lambda _: _records(file))


def _records(file: File) -> Rows:
    with file.open() as stream:
        for fix in ijson.items(_Shallow(stream, str(file.name)), "locations.item", use_float=True):
            get = (fix if isinstance(fix, dict) else {}).get
            time = get("timestamp") or get("timestampMs")
            yield time, get("latitudeE7"), get("longitudeE7"), get("accuracy"), get("deviceTag")


def _stamp(node: dict[str, Any], name: str) -> Any:
    return node.get(name) or node.get(f"{name}Ms")


def _place_visits(file: File, params: ReadParams, tally: Tally) -> Rows:
    objects = _document(file, params)["timelineObjects"]
    visits = [each["placeVisit"] for each in objects if "placeVisit" in each]
    tally.drop(OVERLAP, len(objects) - len(visits))
    tally.drop(NESTED, sum(len(visit.get("childVisits", ())) for visit in visits))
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


def _visits(segments: Entries, signals: Entries, tally: Tally) -> Rows:
    visits = [each for each in segments if "visit" in each]
    rows = [
        (
            each.get("startTime"),
            each.get("endTime"),
            *_position(each["visit"].get("topCandidate", {}).get("placeLocation")),
        )
        for each in visits
    ]
    nested = _nested(rows, np.array([int(each["visit"].get("hierarchyLevel", 0)) for each in visits]))
    positions = sum("position" in each for each in signals)
    tally.drop(OVERLAP, len(segments) - len(visits))
    tally.drop(NESTED, nested.sum())
    tally.drop("raw position, where visits are read", positions)
    tally.drop(NO_POSITION, len(signals) - positions)
    yield from (row for row, inside in zip(rows, nested, strict=True) if not inside)


def _nested(rows: list[Any], levels: np.ndarray) -> np.ndarray:
    """Which visits lie in a usable one of a higher level. Some exports leave the outer one out."""
    start, end = (parse_times(pa.array([str(row[n]) for row in rows]), False)[0] for n in (0, 1))
    usable = (start > 0) & (end > start) & np.array([bool(row[3]) for row in rows])
    middle, nested, order = start // 2 + end // 2, np.zeros(len(rows), bool), np.argsort(start)
    for level in np.unique(levels)[1:]:
        outer = order[(usable & ~nested & (levels < level))[order]]
        reach = np.maximum.accumulate(np.append(0, end[outer]))
        nested |= usable & (levels == level) & (reach[np.searchsorted(start[outer], middle)] > middle)
    return nested


def _fixes(segments: Entries, signals: Entries, tally: Tally) -> Rows:
    paths = [each for each in segments if each.get("timelinePath")]
    journeys = [] if paths else [each for each in segments if "activity" in each]
    positions = [each["position"] for each in signals if "position" in each]
    tally.drop("visit or journey, where paths are read", len(segments) - len(paths) - len(journeys))
    tally.drop(NO_POSITION, len(signals) - len(positions))
    for path in paths:
        for point in path["timelinePath"]:
            time, minutes = point.get("time"), point.get("durationMinutesOffsetFromStartTime")
            if time is None and minutes is not None:
                time = (
                    datetime.fromisoformat(path["startTime"]) + timedelta(minutes=float(minutes))
                ).isoformat()
            yield time, *_position(point.get("point")), None
    for journey in journeys:
        for end in ("start", "end"):
            yield journey.get(f"{end}Time"), *_position(journey["activity"].get(end)), None
    for each in positions:
        yield each.get("timestamp"), *_position(each.get("LatLng") or each), each.get("accuracyMeters")
