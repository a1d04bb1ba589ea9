"""The autosaved projects, in the user's own data folder."""

import json
import os
import shutil
import time
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

import cattrs
from platformdirs import user_data_path

from ...compute.temporary import folder_lock
from ...data.fingerprint import fingerprint_of
from ...ingest import ReadParams
from ...wording import counted
from ..items import new_id
from .archive import CONTENTS
from .autosave import write_private

KEPT_DAYS = 30
ORIGIN = "origin.json"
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
        files = [file for path in self.paths for file in (path, *sorted(path.rglob("*"))) if file.is_file()]
        stats = [(each.st_size, each.st_mtime_ns) for each in map(Path.stat, files)]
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
        found = []
        for file in self.home.glob(f"*/{CONTENTS}"):
            name, keeper, contents, touched = "A project", "", "", time.time()
            worked_on = ""
            with suppress(OSError, ValueError, KeyError, TypeError):
                keeper = json.loads(file.with_name(ORIGIN).read_bytes())["keeper"]
            with suppress(OSError, ValueError, KeyError, TypeError):
                touched, saved = file.stat().st_mtime, json.loads(file.read_bytes())
                name, document = str(saved["data"]["name"]), saved["document"]
                held = ((len(document[kind]), word) for kind, word in LISTED.items() if document[kind])
                contents = ", ".join(counted(count, word) for count, word in held)
                worked_on = saved["data"]["fingerprint"] if document["scenes"] or document["names"] else ""
            found.append(Entry(file.parent.name, name, keeper, contents, touched, worked_on))
        return sorted(found, key=lambda entry: -entry.touched)

    def forget(self, folder: Path) -> None:
        """Raises `TimeoutError` if a process has it open."""
        if folder.is_dir():
            with folder_lock(folder):
                (folder / CONTENTS).unlink(
                    missing_ok=True
                )  # from here on it is litter, which `expire` removes
            shutil.rmtree(folder)

    def expire(self) -> None:
        """Remove what has not been opened or changed for `KEPT_DAYS`, and what a crash left unfinished."""
        for folder in self.home.glob("*/"):
            with suppress(OSError):
                saved = (folder / CONTENTS).exists()
                idle = time.time() - (folder / CONTENTS if saved else folder).stat().st_mtime
                if idle > (KEPT_DAYS * 86_400 if saved else 60):
                    self.forget(folder)
