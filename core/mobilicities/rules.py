"""The settings of trip detection, for the kernels."""

from typing import NamedTuple

from .params import TripParams


class Rules(NamedTuple):
    """`TripParams` as the kernels take them: minutes and kilometres."""

    min_stop: float
    silence: float
    min_trip: float
    min_speed: float
    max_speed: float
    tolerance: float
    hops: bool
    bounces: bool

    @classmethod
    def of(cls, params: TripParams) -> "Rules":
        speeds = params.min_trip_kmh / 60, params.max_trip_kmh / 60
        limits = params.min_stop_minutes, params.max_silence_minutes, params.min_trip_km
        stop, silence, trip, slowest, fastest, tolerance = map(float, (*limits, *speeds, params.simplify_km))
        hops, bounces = params.ignore != "nothing", params.ignore == "bounces"
        return cls(stop, silence, trip, slowest, fastest, tolerance, hops, bounces)
