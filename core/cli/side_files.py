"""Files beside the main input, each with reading options of its own, such as `--area-crs`."""

import argparse
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from ..errors import MobilensError
from ..ingest import NeedsSetting, ReadParams
from ..ingest.infer.place import DEGREES

OPTIONS = {
    "layer": ("layer", "NAME", "its sheet or layer"),
    "crs": ("crs", "EPSG:CODE", "its coordinate system"),
    "swap_lat_lon": ("swap-lat-lon", "", "swap its latitude and longitude"),
    "columns": ("id", "NAME", "its column of people's ids"),
    "encoding": ("encoding", "NAME", "its text encoding"),
}
"""For each setting: the end of its option's name, its value and its help."""


@dataclass(frozen=True)
class SideFile:
    name: str
    help: str
    settings: tuple[str, ...]

    def add_arguments(self, parser: argparse.ArgumentParser) -> None:
        group = parser.add_argument_group(self.name)
        group.add_argument(f"--{self.name}", type=Path, metavar="FILE", help=self.help)
        for setting in self.settings:
            option, value, help = OPTIONS[setting]
            how: dict[str, Any] = {"metavar": value} if value else {"action": "store_true"}
            group.add_argument(f"--{self.name}-{option}", dest=f"{self.name}_{setting}", help=help, **how)

    def advice(self, setting: str) -> str:
        option, value, _ = OPTIONS[setting]
        return f"Use --{self.name}-{option} {value}".rstrip() + "."

    @contextmanager
    def reading(self, arguments: argparse.Namespace) -> Iterator[ReadParams]:
        """Its settings. A question about the file is put in terms of its own options."""
        given = {
            each: value for each in self.settings if (value := getattr(arguments, f"{self.name}_{each}"))
        }
        if "columns" in given:
            given["columns"] = {"person": given["columns"]}
        try:
            yield ReadParams(**given)
        except NeedsSetting as error:
            advice = self.advice(error.setting) if error.setting in self.settings else ""
            advice += f" If they are not, use --{self.name}-crs {DEGREES}." * (
                error.setting == "swap_lat_lon"
            )
            raise MobilensError(f"{error.question} {advice}".strip()) from error
