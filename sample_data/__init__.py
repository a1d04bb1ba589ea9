"""Simulated samples, and the seeded generator that makes them. No real person or network is in them."""

from dataclasses import dataclass, field
from pathlib import Path

from .city import City, simulate_city
from .gps import Traces, simulate_gps
from .plane import TIMEZONE
from .tower_log import Log, simulate_log, simulate_log_chunks

__all__ = [
    "SAMPLES",
    "City",
    "Log",
    "Sample",
    "Traces",
    "simulate_city",
    "simulate_gps",
    "simulate_log",
    "simulate_log_chunks",
]

FOLDER = Path(__file__).parent

LAYERS = {
    "Districts": FOLDER / "simulated_districts.geojson",
    "Highways": FOLDER / "simulated_highways.geojson",
    "Metro lines": FOLDER / "simulated_metro_lines.geojson",
    "Metro stations": FOLDER / "simulated_metro_stations.geojson",
}
STREETS = FOLDER / "simulated_streets.parquet"


@dataclass(frozen=True, kw_only=True)
class Sample:
    """The files of one sample, as a user would upload them."""

    title: str
    description: str
    files: tuple[Path, ...]
    towers: Path | None = None
    attributes: Path | None = None
    layers: dict[str, Path] = field(default_factory=LAYERS.copy)
    streets: Path = STREETS
    timezone: str = TIMEZONE


SAMPLES = {
    "gps": Sample(
        title="Simulated GPS traces",
        description="60 invented people over four weeks, each living around one to four centres.",
        files=(FOLDER / "simulated_gps.parquet",),
        attributes=FOLDER / "simulated_gps_people.csv",
    ),
    "towers": Sample(
        title="Simulated tower log",
        description="3,000 invented people over two weeks, in an invented city with a metro and highways.",
        files=(FOLDER / "simulated_tower_log.parquet",),
        towers=FOLDER / "simulated_towers.csv",
    ),
}
