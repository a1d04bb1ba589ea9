"""Project files. docs/workshop.md describes the format.

Field names are the format. Any change to those of `Document`, its items, the settings or `SavedData`
needs a migration and one more fixture; results of an older shape may be migrated or left to be discarded.
"""

import json
import threading
import zipfile
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from cattrs.errors import ForbiddenExtraKeysError

from ...compute.parallel import Progress, unwatched
from ...data.stored import read_member
from ...errors import MobilensError, is_machine_fault
from ...version import VERSION
from ..destination import replacing
from ..document import Document
from ..project import Project
from . import format_1, results
from .codec import Decoder, Encoder
from .data import SavedData, write_data
from .format_2 import Format2Decoder
from .format_3 import Format3Decoder

FORMAT = 4
CONTENTS, RESULTS, TABLES = "project.json", "results.json", "tables"
WARNING = (
    "This Mobilens project holds individual location data. Share it only as you would the data itself.\n"
)
LARGEST_TEXT = 256 * 2**20


def as_json(encoded: Any) -> bytes:
    return json.dumps(encoded, default=lambda number: number.item()).encode()


def contents(data: SavedData | None, document: Document, encoder: Encoder) -> bytes:
    return as_json(
        encoder.encode({"format": FORMAT, "mobilens": VERSION, "data": data, "document": document})
    )


def save_project(project: Project, path: str | Path, progress: Progress = unwatched) -> None:
    """Write a project as one file, which holds individual data.

    Args:
        project: Its data, document and slow results are saved; what was deleted from it is not.
        path: The file, usually ending in `.mobilens`. An earlier one stays until the new one is whole.
        progress: Told the share of the data that is written.

    Example:
        >>> save_project(Project(dataset=read("sample_data/simulated_gps.parquet")), "traces.mobilens")
    """
    with replacing(Path(path)) as staged, zipfile.ZipFile(staged, "w") as archive:
        archive.writestr("HOLDS-INDIVIDUAL-DATA.txt", WARNING)
        dataset, document = project.dataset, replace(project.document, losses=())
        one_at_a_time = threading.Lock()

        def write(member: str, content: bytes) -> None:
            with one_at_a_time:
                archive.writestr(member, content)

        data = write_data(dataset, write, progress) if dataset else None
        archive.writestr(
            CONTENTS, contents(data, document, Encoder(TABLES, archive.writestr)), zipfile.ZIP_DEFLATED
        )
        if dataset:
            held = Encoder(results.FOLDER, archive.writestr).encode(results.held_results(project))
            archive.writestr(RESULTS, as_json(held), zipfile.ZIP_DEFLATED)


def open_project(path: str | Path) -> Project:
    """Open a project file of this release or any earlier one.

    Args:
        path: The file. Data of over 12 million rows is read from it as needed, so leave it in place.

    Raises:
        MobilensError: The file is damaged, or is from a newer release.

    Example:
        >>> save_project(Project(dataset=read("sample_data/simulated_gps.parquet")), "traces.mobilens")
        >>> open_project("traces.mobilens").dataset.kind
        'fixes'
    """
    location = Path(path).resolve()
    with location.open("rb") as file, _opening(location.name), zipfile.ZipFile(file) as archive:
        # Parquet is compressed already, so only JSON is ever deflated.
        if sum(member.file_size for member in archive.infolist()) > location.stat().st_size + LARGEST_TEXT:
            raise MobilensError(f"{location.name} unpacks to far more than a project does.")
        return _project_in(location, archive.read)[0]


def open_folder(folder: Path, name: str) -> tuple[Project, SavedData | None]:
    """An autosaved project, and its data as it lies there."""
    with _opening(name):
        return _project_in(folder, partial(read_member, folder))


class _Newer(Exception):
    """What in the file this release does not know."""


@contextmanager
def _opening(name: str) -> Iterator[None]:
    try:
        yield
    except (_Newer, ForbiddenExtraKeysError) as error:
        unknown = error if isinstance(error, _Newer) else f"the field {min(error.extra_fields)!r}"
        raise MobilensError(
            f"{name} was saved by a newer Mobilens: this one, {VERSION}, does not know {unknown}. "
            "Upgrade Mobilens to open it."
        ) from None
    except Exception as error:  # zip, JSON, Parquet and cattrs each have their own
        if isinstance(error, MobilensError) or is_machine_fault(error):
            raise
        raise MobilensError(f"{name} is damaged, or is not a Mobilens project.") from error


def _project_in(location: Path, read: Callable[[str], bytes]) -> tuple[Project, SavedData | None]:
    saved = json.loads(read(CONTENTS))
    decoder = {2: Format2Decoder, 3: Format3Decoder}.get(saved["format"], Decoder)(read)
    if saved["format"] > FORMAT:
        raise _Newer(f"file format {saved['format']}")
    if saved["format"] == 1:
        return format_1.migrated(saved["project"], read), None
    for unknown in saved.keys() - {"format", "mobilens", "data", "document"}:
        raise _Newer(f"the field {unknown!r}")
    data = decoder.decode(saved["data"], SavedData) if saved["data"] else None
    project = Project(data.dataset(location) if data else None, decoder.decode(saved["document"], Document))
    with suppress(Exception):  # results can be discarded
        held = json.loads(read(RESULTS))
        if data and held["data"] == data.fingerprint:
            results.restore_results(project, held["results"], decoder)
    return project, data
