"""The autosaved projects, in the user's own data folder."""

import json
import os
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

import cattrs
from platformdirs import user_data_path

from ...compute.temporary import folder_lock
from ...data.fingerprint import fingerprint_of
from ...ingest import ReadParams
from ...ingest.limits import FILES
from ...wording import counted
from ..items import new_id
from .archive import CONTENTS
from .autosave import write_private

KEPT_DAYS = 30
ORIGIN = "origin.json"
UNREADABLE = (OSError, ValueError, KeyError, TypeError)
LISTED = {"scenes": "scene", "names": "name", "layers": "layer"}


@dataclass(frozen=True)
class Source:
    """The files that a dataset came from, and how they were read."""

    paths: tuple[Path, ...]
    towers: Path | None = None
    params: ReadParams = ReadParams()  # noqa: RUF009 (frozen)
    stamp: str = ""

    def stamped(self) -> "Source":
        """With the sizes and times of its files, which tell whether they are still the same."""
        found = islice(
            (file for path in self.paths for file in chain([path], path.rglob("[!.]*"))), 2 * FILES
        )
        stats = sorted(
            (each.st_size, each.st_mtime_ns) for each in map(Path.stat, filter(Path.is_file, found))
        )
        return replace(self, stamp=fingerprint_of(repr(stats)))


@dataclass(frozen=True)
class Entry:
    id: str
    name: str
    keeper: str
    """Stands for the browser that started it."""
    contents: str
    touched: float
    worked_on: str = ""
    """The fingerprint of its data, if anything was pinned or named."""


def _entry(file: Path) -> Entry:
    entry = Entry(file.parent.name, "A project", "", "", time.time())
    with suppress(*UNREADABLE):
        entry = replace(entry, keeper=json.loads(file.with_name(ORIGIN).read_bytes())["keeper"])
    with suppress(*UNREADABLE):
        saved = json.loads(file.read_bytes())
        data, document = saved["data"], saved["document"]
        entry = replace(
            entry,
            name=str(data["name"]),
            contents=", ".join(
                counted(len(document[kind]), word) for kind, word in LISTED.items() if document[kind]
            ),
            touched=file.stat().st_mtime,
            worked_on=data["fingerprint"] if document["scenes"] or document["names"] else "",
        )
    return entry


class Library:
    def __init__(self, home: Path | None = None) -> None:
        home = home or Path(os.environ.get("MOBILENS_HOME") or user_data_path("mobilens", appauthor=False))
        self.home = home.resolve() / "projects"

    def new_folder(self) -> Path:
        return self.home / new_id()

    def set_origin(self, folder: Path, keeper: str, source: Source | None) -> None:
        origin = {"keeper": keeper, "source": cattrs.unstructure(source)}
        write_private(folder / ORIGIN, json.dumps(origin).encode())

    def source(self, folder: Path) -> Source | None:
        with suppress(Exception):  # it only serves to read the files again
            return cattrs.structure(json.loads((folder / ORIGIN).read_bytes())["source"], Source)
        return None

    def entries(self) -> list[Entry]:
        """The latest first. One that cannot be read is listed, so that opening it can say why."""
        return sorted(map(_entry, self.home.glob(f"*/{CONTENTS}")), key=lambda entry: -entry.touched)

    def forget(self, folder: Path) -> None:
        """Raises `TimeoutError` if a process has it open."""
        if folder.is_dir():
            with folder_lock(folder):
                # From here on it is litter, which `expire` removes.
                (folder / CONTENTS).unlink(missing_ok=True)
            shutil.rmtree(folder)

    def expire(self) -> None:
        """Remove what has not been opened or changed for `KEPT_DAYS`, and what a crash left unfinished."""
        for folder in self.home.glob("*/"):
            with suppress(OSError):
                saved = (folder / CONTENTS).exists()
                idle = time.time() - (folder / CONTENTS if saved else folder).stat().st_mtime
                if idle > (KEPT_DAYS * 86_400 if saved else 60):
                    self.forget(folder)
