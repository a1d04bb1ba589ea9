"""Temporary folders. They hold location data, so none may outlast its process, however that ends."""

import platform
import secrets
import shutil
import tempfile
import weakref
from contextlib import suppress
from pathlib import Path

from filelock import BaseFileLock, FileLock

PREFIX = "mobilens-"
LOCK, MACHINE = "in-use.lock", "machine"


class TemporaryFolder:
    """`path` goes with `remove`, with this object or with the process; after a crash, with the next sweep.

    In the system's temporary folder it is owner-only. Inside a `parent` it is hidden, and has the rights
    of any new folder there, so that what is moved out of it, or read by a cluster, stays readable.
    """

    def __init__(self, parent: Path | None = None) -> None:
        sweep(parent)
        name = f"{PREFIX}{secrets.token_hex(8)}"
        root = (parent / f".{name}" if parent else Path(tempfile.gettempdir(), name)).resolve()
        root.mkdir(mode=0o777 if parent else 0o700)
        lock = folder_lock(root)
        self.remove = weakref.finalize(self, _remove, root, lock)
        lock.acquire()
        (root / MACHINE).write_text(platform.node(), "utf-8")
        self.path = root / "files"
        self.path.mkdir()

    def __enter__(self) -> Path:
        return self.path

    def __exit__(self, *_: object) -> None:
        self.remove()


def folder_lock(folder: Path) -> BaseFileLock:
    """A lock that the system frees when its process dies. Acquiring a held one raises `TimeoutError`."""
    return FileLock(folder / LOCK, mode=0o600, blocking=False, thread_local=False)


def sweep(parent: Path | None = None) -> None:
    """Remove the folders of processes that died. Other machines' locks may not show, so theirs stay."""
    for root in Path(parent or tempfile.gettempdir()).glob(f"{'.' if parent else ''}{PREFIX}*"):
        with suppress(OSError, ValueError):  # in use, someone else's, or not yet locked
            if not root.is_symlink() and (root / MACHINE).read_text("utf-8") == platform.node():
                lock = folder_lock(root)
                lock.acquire()
                _remove(root, lock)


def _remove(root: Path, lock: BaseFileLock) -> None:
    # The data first: if this is cut short, the next sweep still knows the folder.
    shutil.rmtree(root / "files", ignore_errors=True)
    lock.release()
    shutil.rmtree(root, ignore_errors=True)
