"""A project kept in a folder as it changes: the document at once, and results in the background."""

import os
import threading
from collections.abc import Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from ...compute.parallel import Progress, unwatched
from ...compute.temporary import folder_lock
from ...data.dataset import Dataset
from ...data.stored import StoredDataset
from ...errors import explained
from ..project import Project
from . import archive, data, results
from .codec import Encoder
from .data import SavedData


def make_private(folder: Path) -> None:
    if not folder.is_dir():
        make_private(folder.parent)
        folder.mkdir(mode=0o700, exist_ok=True)


def write_private(path: Path, content: bytes) -> None:
    """Owner-only, and whole or not at all, even if the power fails."""
    make_private(path.parent)
    unfinished = path.with_suffix(".unfinished")
    with open(unfinished, "wb", opener=lambda name, flags: os.open(name, flags, 0o600)) as file:
        file.write(content)
        file.flush()
        os.fsync(file.fileno())
    unfinished.replace(path)


class Autosave:
    """Holds the folder's lock until `close`. A failed save is told in `problem`; each edit retries."""

    def __init__(self, folder: Path) -> None:
        self.folder, self.problem = folder, ""
        self._folder_lock, self._writing, self._closed = folder_lock(folder), threading.RLock(), False
        self._background, self._results_due = ThreadPoolExecutor(1), threading.Event()
        self._attach(Project())

    def _attach(self, project: Project) -> None:
        """Let go of all that was held for any other project."""
        self._project = project
        self._tables = Encoder(archive.TABLES, self._write)
        self._results = Encoder(results.FOLDER, self._write)
        self._saved: tuple[Dataset, SavedData] | None = None
        self._saved_results = b""

    def open(self, name: str) -> Project:
        """The project that is in the folder. Raises `TimeoutError` if another process has it open."""
        self._folder_lock.acquire()
        try:
            project, saved = archive.open_folder(self.folder, name)
        except BaseException:
            self._folder_lock.release()
            raise
        self._saved = (project.data(), saved) if saved else None
        self.keep(project)
        return project

    def keep(self, project: Project, progress: Progress = unwatched) -> None:
        """Save the project now, and whenever it changes."""
        self._project = project
        self.save(progress)
        project.on_edit, project.results.on_result = self.save, self._on_result

    def save(self, progress: Progress = unwatched) -> None:
        with self._writing:
            if self._closed:
                return
            try:
                self._save(progress)
                self.problem = ""
            except OSError as error:
                self.problem = explained(error)
        self._queue_results()  # which are saved depends on the document

    def _save(self, progress: Progress) -> None:
        if not self._folder_lock.is_locked:
            make_private(self.folder)
            self._folder_lock.acquire()
        project = self._project
        if self._saved is None or self._saved[0] is not project.dataset:
            saved = data.write_data(project.data(), self._write, progress)
            if isinstance(project.dataset, StoredDataset) or project.data().row_count > data.IN_MEMORY_ROWS:
                project.dataset = saved.dataset(self.folder)  # its own files may go, or its memory be freed
            self._saved = project.data(), saved
        saved = self._saved[1]
        write_private(self.folder / archive.CONTENTS, archive.contents(saved, project.document, self._tables))
        self._keep_only(archive.TABLES, self._tables.files)
        self._keep_only(data.FOLDER, saved.parts)

    def _on_result(self, value: Any) -> None:
        if isinstance(value, tuple(results.KINDS.values())):
            self._queue_results()

    def _queue_results(self) -> None:
        if not self._results_due.is_set() and not self.problem:
            self._results_due.set()
            with suppress(RuntimeError):  # closed, or the process is ending
                self._background.submit(self._save_results)

    def _save_results(self) -> None:
        """A failure is not told: results can be computed again."""
        self._results_due.clear()
        held = archive.as_json(self._results.encode(results.held_results(self._project)))
        if held != self._saved_results:
            write_private(self.folder / archive.RESULTS, held)
            self._saved_results = held
            self._keep_only(results.FOLDER, self._results.files)

    def _write(self, member: str, content: bytes) -> None:
        if not (self.folder / member).exists():  # files are named by their content
            write_private(self.folder / member, content)

    def _keep_only(self, subfolder: str, members: Iterable[str]) -> None:
        wanted = {member.rpartition("/")[2] for member in members}
        for file in (self.folder / subfolder).glob("*"):
            if file.name not in wanted:
                file.unlink()

    def close(self) -> None:
        """Finish saving, and let go of the folder."""
        with self._writing:
            self._closed = True
        self._background.shutdown()
        self._folder_lock.release()
        self._attach(Project())
