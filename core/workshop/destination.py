"""Writing where the user says: nothing half-written appears, and nothing of theirs is overwritten."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from datetime import datetime
from hashlib import file_digest
from pathlib import Path
from typing import Any

import pandas as pd

from ..compute.parallel import map_threads
from ..compute.temporary import TemporaryFolder
from ..errors import MobilensError, explained
from ..version import VERSION
from .tables import write_csv


def _staging(folder: Path) -> TemporaryFolder:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        return TemporaryFolder(folder)
    except OSError as error:
        raise MobilensError(f"Nothing can be written in {folder}: {error.strerror}.") from error


def _staging_for(target: Path) -> TemporaryFolder:
    if target.is_dir():
        raise MobilensError(f"{target} is a folder. Give a file's name.")
    return _staging(target.parent)


@contextmanager
def replacing(target: Path) -> Iterator[Path]:
    """A path to write to, which takes the place of `target` only if the block finishes."""
    with _staging_for(target) as folder:
        yield folder / target.name
        try:
            (folder / target.name).replace(target)
        except PermissionError as error:  # another program has it open
            beside = (folder / target.name).rename(target.with_stem(_stamped(target.stem)))
            raise MobilensError(f"{target} could not be replaced, so the new one is {beside}.") from error


def check_writable(target: Path) -> None:
    """Fail now rather than after the work."""
    _staging_for(target).remove()


def _stamped(name: str) -> str:
    return f"{name}-{datetime.now():%Y-%m-%d-%H%M%S}"


class ResultsFolder:
    """A command's tables as NAME.csv, and COMMAND.json, which lists them with their settings.

    A run replaces the tables of that command's last run and nothing else, so the folder never mixes two.
    """

    def __init__(self, folder: Path, command: str, inputs: Sequence[Path]) -> None:
        self._folder, self._record = folder, folder / f"{command}.json"
        self._inputs = [path.resolve() for path in inputs]
        _staging(folder).remove()

    def check(self, names: Iterable[str]) -> None:
        """Refuse to write these tables if one would overwrite a file that the last run did not leave."""
        self._check(names, self._own_files())

    def _check(self, names: Iterable[str], own: list[Path]) -> None:
        for target in (self._record, *(self._folder / f"{name}.csv" for name in names)):
            if not target.exists():
                continue
            if self._is_input(target):
                raise MobilensError(f"{target} is an input and would be overwritten. Choose another --out.")
            if target not in own:
                raise MobilensError(
                    f"{target} would be overwritten, and is not as Mobilens left it. "
                    "Move it, or choose another --out."
                )

    def write(self, tables: Mapping[str, pd.DataFrame], settings: Mapping[str, Any]) -> None:
        """If the last run cannot be replaced, it stays whole, and this one is left in a folder beside it."""
        with _staging(self._folder) as staging:
            (new := staging / "new").mkdir()

            def written(name: str) -> tuple[str, str]:
                write_csv(tables[name], path := new / f"{name}.csv")
                return path.name, _checksum(path)

            checksums = dict(map_threads(written, list(tables)))
            record = {"mobilens": VERSION, "files": list(checksums), "sha256": checksums, **settings}
            (new / self._record.name).write_text(json.dumps(record, indent=2, default=str), encoding="utf-8")
            try:
                self._check(tables, own := self._own_files())
                old = [path for path in own if not self._is_input(path)]
                _move_all(
                    [(path, staging / path.name) for path in old]
                    + [(new / name, self._folder / name) for name in (*checksums, self._record.name)]
                )
            except (MobilensError, OSError) as error:
                beside = new.rename(self._folder / _stamped(self._record.stem))
                raise MobilensError(
                    f"{explained(error)} The earlier results are untouched, and the new ones are in {beside}."
                ) from error

    def _is_input(self, path: Path) -> bool:
        return any(
            path.resolve().is_relative_to(source)
            if source.is_dir()
            else source.exists() and path.samefile(source)
            for source in self._inputs
        )

    def _own_files(self) -> list[Path]:
        """The last run's record, and those of its tables that nobody has changed since."""
        try:
            record = json.loads(self._record.read_bytes())
            listed = {
                name: record.get("sha256", {}).get(name) for name in record["files"] if record["mobilens"]
            }
        except (FileNotFoundError, ValueError, KeyError, TypeError):
            return []
        tables = [path for path in sorted(self._folder.glob("*.csv")) if path.name in listed]
        return [self._record, *(path for path in tables if listed[path.name] in (None, _checksum(path)))]


def _checksum(path: Path) -> str:
    with path.open("rb") as file:
        return file_digest(file, "sha256").hexdigest()


def _move_all(moves: list[tuple[Path, Path]]) -> None:
    """All of them, or none."""
    done = []
    try:
        for source, target in moves:
            source.rename(target)
            done.append((source, target))
    except BaseException:
        for source, target in reversed(done):
            target.rename(source)
        raise
