"""`--out`, `--save` and `--streets`, for the commands that compute."""

import argparse
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from zipfile import is_zipfile

from ..compute.recipe import Recipe
from ..errors import EXPECTED, MobilensError
from ..ground.osm_check import check_extract
from ..views.overview import overview_of
from ..wording import counted
from ..workshop.destination import ResultsFolder, check_writable
from ..workshop.project import Project
from ..workshop.streets import add_streets
from .inputs import printable
from .options import progress_bar


def _project_path(text: str) -> Path:
    """The ending is required so that a slip cannot overwrite an input."""
    return Path(text if text.endswith(".mobilens") else f"{text}.mobilens")


def add_destinations(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("--out", type=Path, required=True, metavar="DIR", help="the folder for the tables")
    parser.add_argument(
        "--save", type=_project_path, metavar="PROJECT", help="also write a .mobilens file for the dashboard"
    )
    parser.add_argument(
        "--streets",
        type=Path,
        metavar="FILE",
        help="an OpenStreetMap extract (.osm.pbf), for the project's maps",
    )


def checked_destinations(
    arguments: argparse.Namespace, command: str, tables: Iterable[str], inputs: list[Path]
) -> ResultsFolder:
    """Call before the work, which a destination that cannot be used would waste."""
    if arguments.streets:
        _check_streets(arguments.streets, arguments.save)
        inputs = [*inputs, arguments.streets]
    folder = ResultsFolder(arguments.out, command, inputs)
    folder.check(tables)
    if arguments.save:
        check_writable(arguments.save)
        if is_zipfile(arguments.save) and _has_work(arguments.save):
            raise MobilensError(
                f"{arguments.save} holds scenes, names or decisions, and would be overwritten. "
                "Choose another --save."
            )
    return folder


def _check_streets(extract: Path, save: Path | None) -> None:
    if not save:
        raise MobilensError("--streets is for the maps of a saved project. Add --save PROJECT.")
    if save.exists() and save.samefile(extract):
        raise MobilensError(f"{save} is an input and would be overwritten. Choose another --save.")
    with progress_bar("Checking streets") as progress:
        check_extract(extract, progress)


def read_streets(project: Project, extract: Path | None) -> None:
    """Call once the study area is set and before the work, since the extract may be of another city."""
    if extract:
        with progress_bar("Reading streets") as progress:
            streets = add_streets(project, extract, progress)
        print(
            printable(
                f"Kept {counted(len(streets.features), 'feature')} of {streets.name} ({streets.credit})."
            )
        )


def _has_work(path: Path) -> bool:
    from ..workshop.storage.archive import open_project

    return open_project(path).document.has_work


@contextmanager
def then_saving(project: Project, path: Path | None) -> Iterator[None]:
    """Save the project, if asked, even if writing the tables fails."""
    try:
        yield
    except EXPECTED:
        _save(project, path)
        raise
    _save(project, path)


def _save(project: Project, path: Path | None) -> None:
    if path:
        from ..workshop.storage.archive import save_project

        with progress_bar("Saving") as progress:
            project.results.get(Recipe(overview_of, project.data()), progress)  # so that it opens at once
            save_project(project, path, progress)
        print(f"Saved {path}, which holds individual data.")
