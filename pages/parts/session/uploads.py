"""Uploads as files on disk, for only as long as they are being read."""

import re
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any


@contextmanager
def saved(uploaded_files: Sequence[Any]) -> Iterator[list[Path]]:
    """Each upload under its own name, in a folder of its own. A browser may send any text as a name."""
    with tempfile.TemporaryDirectory(prefix="mobilens-") as scratch:
        paths = []
        for number, upload in enumerate(uploaded_files):
            name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", upload.name).strip(". ")
            path = Path(scratch, str(number), name.encode()[-200:].decode(errors="ignore") or "upload")
            path.parent.mkdir()
            path.write_bytes(upload.getvalue())
            paths.append(path)
        yield paths
