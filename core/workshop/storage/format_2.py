"""Format 2 to format 3: the settings that were added since, at the values that give the old results."""

from typing import Any, TypeVar

from .format_3 import Format3Decoder

T = TypeVar("T")

NO_AREA = {"study_area": "everything", "area_wkt": "", "area_name": ""}
# Each group is known by some of its fields, and by lacking the new ones.
ADDED: list[tuple[set[str], dict[str, Any]]] = [
    ({"stay_radius_m", "stay_minutes", "silence_m"}, {"phone_rules": False, "waking_km": 5.0}),
    ({"longest_stay_days", "min_coverage", "area_wkt"}, NO_AREA),
    ({"trim", "k_min", "far_km"}, {"home_from": "mixed", "count_thin": True, "full_references": False}),
    ({"hop_km", "min_stop_minutes", "simplify_km"}, {"ignore": "hops"}),
    ({"drop_indoor", "indoor_words", "min_waypoints"}, {"weighting": "paper", "indoor_stops": True}),
    ({"trips", "grid", "matrix", "factors"}, {"area": NO_AREA}),
]


def upgraded(encoded: Any) -> Any:
    """Settings lie in the document, its scenes, decisions and losses, and in results."""
    if isinstance(encoded, list):
        return [upgraded(each) for each in encoded]
    if not isinstance(encoded, dict):
        return encoded
    added = next((added for known_by, added in ADDED if known_by <= encoded.keys()), {})
    return added | {name: upgraded(value) for name, value in encoded.items()}


class Format2Decoder(Format3Decoder):
    def decode(self, encoded: Any, kind: type[T]) -> T:
        return super().decode(upgraded(encoded), kind)
