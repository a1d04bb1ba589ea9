"""The browsers that visit this server, and the projects that they have open."""

import os
import re
import secrets
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from hashlib import sha256
from typing import TYPE_CHECKING

from mobilens.core.compute.memory import return_freed_arrays
from mobilens.core.compute.parallel import Progress, unwatched
from mobilens.core.compute.temporary import TemporaryFolder, sweep
from mobilens.core.data.dataset import Dataset
from mobilens.core.errors import MobilensError
from mobilens.core.workshop.project import Project
from mobilens.core.workshop.storage.autosave import Autosave
from mobilens.core.workshop.storage.library import Entry, Library, Source

from .server import TOKEN_VARIABLE, announce
from .workspace import Workspace

if TYPE_CHECKING:
    from .opening import Opening

IDLE_SECONDS = 12 * 3600
"""After this a project leaves memory. Its autosave stays."""
IN_USE = "That project is open in another running Mobilens. Stop that one first."


@dataclass(eq=False)
class Visitor:
    """One browser. Its tabs share the open project."""

    token: str
    is_owner: bool = False
    workspace: Workspace | None = None
    opening: "Opening | None" = None
    street_map: bool = False
    style_url: str = ""
    last_seen: float = field(default_factory=time.monotonic)

    @property
    def keeper(self) -> str:
        """What marks its projects on disk, where the token itself must not be."""
        return sha256(self.token.encode()).hexdigest()

    def stop_opening(self) -> None:
        opening, self.opening = self.opening, None
        if opening:
            opening.job.cancel()


class Host:
    def __init__(self, library: Library, launch_token: str) -> None:
        self.library, self._launch_token = library, launch_token
        self._visitors: dict[str, Visitor] = {}
        self._open: dict[str, Workspace] = {}
        self._lock = threading.RLock()

    def visitor(self, token: str | None, shown: str = "") -> Visitor:
        """The browser with this cookie, which is the owner once it has `shown` the launch token."""
        if not re.fullmatch(r"[\w-]{43}", token or "", re.ASCII):
            token = secrets.token_urlsafe(32)
        assert token
        visitor = self._visitors.setdefault(token, Visitor(token))
        visitor.last_seen = time.monotonic()
        visitor.is_owner |= secrets.compare_digest(shown.encode(), self._launch_token.encode())
        return visitor

    def recent(self, visitor: Visitor) -> list[Entry]:
        """All the projects for the owner; for anyone else, their own."""
        saved = self.library.entries()
        unsaved = [
            Entry(each.id, each.name, each.keeper, "in memory only", time.time())
            for each in list(self._open.values())
            if each.id not in {entry.id for entry in saved}
        ]
        return [entry for entry in (*unsaved, *saved) if visitor.is_owner or entry.keeper == visitor.keeper]

    def start(
        self,
        visitor: Visitor,
        project: Project,
        source: Source | None = None,
        uploads: tuple[TemporaryFolder, ...] = (),
        progress: Progress = unwatched,
    ) -> None:
        """Open a new project, in place of the visitor's present one, which stays in the library."""
        workspace = Workspace(project, Autosave(self.library.new_folder()), visitor.keeper)
        if not project.document.has_work:
            same = (entry for entry in self.recent(visitor) if entry.worked_on == project.data().fingerprint)
            workspace.earlier = next(same, None)
        try:
            workspace.autosave.keep(project, progress)
            progress(1)  # the last chance to cancel
        except BaseException:
            workspace.close()
            self.library.forget(workspace.autosave.folder)
            raise
        self._set_source(workspace, source, uploads)
        self._switch(visitor, workspace)

    def reread(
        self, workspace: Workspace, dataset: Dataset, source: Source, uploads: tuple[TemporaryFolder, ...]
    ) -> None:
        """The same work on a corrected reading of the same files. Results follow from the new fingerprint."""
        with self._lock:
            if self._open.get(workspace.id) is workspace:
                workspace.project.dataset, workspace.name = dataset, dataset.name
                workspace.autosave.save()
                self._set_source(workspace, source, uploads)

    def _set_source(
        self, workspace: Workspace, source: Source | None, uploads: tuple[TemporaryFolder, ...]
    ) -> None:
        workspace.source = None
        with suppress(OSError):  # the autosave tells of a disk that cannot be written
            self.library.set_origin(workspace.autosave.folder, workspace.keeper, None)
            workspace.source = source and workspace.keep_uploads(source, uploads)
            self.library.set_origin(workspace.autosave.folder, workspace.keeper, workspace.source)

    def resume(self, visitor: Visitor, id: str, progress: Progress = unwatched) -> None:
        with self._lock:
            entry = self._entry(visitor, id)
            if not (workspace := self._open.get(id)):
                autosave = Autosave(self.library.home / id)
                try:
                    project = autosave.open(entry.name)
                except TimeoutError:
                    raise MobilensError(IN_USE) from None
                workspace = Workspace(project, autosave, entry.keeper, self.library.source(autosave.folder))
                self._open[id] = workspace
            try:
                progress(1)  # the last chance to cancel
                self._switch(visitor, workspace)
            finally:
                self._close_unused()

    def forget(self, visitor: Visitor, id: str) -> None:
        """Remove a project from memory and from disk, for every browser that has it open."""
        with self._lock:
            if not (visitor.workspace and visitor.workspace.id == id):
                self._entry(visitor, id)
            for each in list(self._visitors.values()):
                if each.workspace and each.workspace.id == id:
                    each.workspace = None
                    each.stop_opening()
            if workspace := self._open.pop(id, None):
                workspace.forgotten = True
                workspace.close()
            try:
                self.library.forget(self.library.home / id)
            except TimeoutError:
                raise MobilensError(IN_USE) from None

    def tidy(self) -> None:
        """Let go of idle visitors' projects, and remove expired autosaves and what crashes left behind."""
        with self._lock:
            for visitor in list(self._visitors.values()):
                if time.monotonic() - visitor.last_seen > IDLE_SECONDS:
                    visitor.workspace = None
                    visitor.stop_opening()
                    if not visitor.is_owner:
                        del self._visitors[visitor.token]
            self._close_unused()
            self.library.expire()
        sweep()

    def _entry(self, visitor: Visitor, id: str) -> Entry:
        if entry := next((entry for entry in self.recent(visitor) if entry.id == id), None):
            return entry
        raise MobilensError("That project is no longer here.")

    def _switch(self, visitor: Visitor, workspace: Workspace) -> None:
        with self._lock:
            self._open[workspace.id] = workspace
            # The street map was switched on for other data.
            visitor.workspace, visitor.street_map = workspace, False
            self._close_unused()

    def _close_unused(self) -> None:
        """One that could not be saved stays in memory."""
        used = [visitor.workspace for visitor in list(self._visitors.values())]
        for workspace in [each for each in self._open.values() if each not in used]:
            if workspace.autosave.problem:
                workspace.autosave.save()
            if not workspace.autosave.problem:
                with suppress(OSError):  # again, in case the disk was full when it was opened
                    self.library.set_origin(workspace.autosave.folder, workspace.keeper, workspace.source)
                self._open.pop(workspace.id).close()


_starting = threading.Lock()


def host() -> Host:
    """This server's own."""
    with _starting:
        return _host()


@cache
def _host() -> Host:
    return_freed_arrays()
    # Under `streamlit run` nothing has made a token yet.
    made = Host(Library(), os.environ.get(TOKEN_VARIABLE) or announce(open_browser=False))

    def keep_tidy() -> None:
        while True:
            made.tidy()
            time.sleep(3600)

    threading.Thread(target=keep_tidy, daemon=True).start()
    return made
