"""A project while it is open: its autosave, its jobs, and the files that its data came from."""

import shutil
from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from pathlib import Path

from mobilens.core.compute.memory import release_freed
from mobilens.core.compute.temporary import TemporaryFolder
from mobilens.core.data.layers import ContextLayer
from mobilens.core.ground.streets import Streets
from mobilens.core.workshop.items import new_id
from mobilens.core.workshop.project import Project
from mobilens.core.workshop.storage.autosave import Autosave, make_private
from mobilens.core.workshop.storage.library import Entry, Source

from .held import Held
from .jobs import Job, Jobs

UPLOADS = "uploads"


@dataclass(eq=False)
class Download:
    """A file that is being made for the browser, and the tab that asked for it."""

    name: str
    job: Job[object]
    folder: TemporaryFolder
    tab: str
    basis: Hashable
    handed_over: bool = False
    id: str = field(default_factory=new_id)


class Downloads:
    def __init__(self) -> None:
        self._by_name: dict[str, Download] = {}

    def all(self) -> list[Download]:
        return list(self._by_name.values())

    def add(self, download: Download) -> None:
        """It takes the place of the finished ones, and of any of its name."""
        for each in self.all():
            if each.name == download.name or not each.job.running:
                self.remove(each)
        self._by_name[download.name] = download

    def remove(self, download: Download) -> None:
        if self._by_name.get(download.name) is download:
            del self._by_name[download.name]
        download.job.cancel()
        download.folder.remove()

    def clear(self) -> None:
        for download in self.all():
            self.remove(download)


@dataclass(eq=False)
class Workspace:
    project: Project
    autosave: Autosave
    keeper: str
    source: Source | None = None
    jobs: Jobs = field(default_factory=Jobs)
    downloads: Downloads = field(default_factory=Downloads)
    held: list[Held] = field(default_factory=list)
    earlier: Entry | None = None
    """Another project, with work on the very same data."""
    forgotten: bool = False
    opening: str = field(default_factory=new_id)
    """Differs each time that the project is opened."""

    def __post_init__(self) -> None:
        self.name = self.project.data().name
        self.layers: tuple[ContextLayer | Streets, ...] = ()
        """Those that it had when it was closed, which the next project may want."""

    @property
    def id(self) -> str:
        return self.autosave.folder.name

    @property
    def basis(self) -> Hashable:
        """What all its jobs depend on."""
        document = self.project.document
        return self.project.data().fingerprint, document.centres, document.mobilicities

    def keep_uploads(self, source: Source, uploads: tuple[TemporaryFolder, ...]) -> Source:
        """The source with its uploads moved in beside the autosave, so that they can be read again."""
        home = self.autosave.folder / UPLOADS

        def kept(path: Path) -> Path:
            if not any(path.is_relative_to(folder.path) for folder in uploads):
                return path
            make_private(folder := home / new_id())
            path.chmod(0o600)
            return Path(shutil.move(path, folder / path.name))

        source = replace(
            source, paths=tuple(map(kept, source.paths)), towers=source.towers and kept(source.towers)
        )
        used = {path.parent for path in (*source.paths, source.towers) if path}
        for folder in set(home.glob("*")) - used:
            shutil.rmtree(folder)
        return source

    def close(self) -> None:
        """Free its memory, even while a tab still refers to it."""
        self.jobs.cancel()
        self.downloads.clear()
        while self.held:
            self.held.pop().folder.remove()
        self.autosave.close()
        self.project.results.clear()
        self.layers = () if self.forgotten else self.project.document.geography
        self.project, self.jobs = Project(), Jobs()
        release_freed()
