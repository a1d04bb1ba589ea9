"""Uploads as files in a temporary folder, and no longer in the server's memory."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

import streamlit as st
from streamlit.runtime.scriptrunner import get_script_run_ctx

from mobilens.core.compute.temporary import TemporaryFolder

from ..session import state


def uploader(
    label: str, key: str, take: Callable[[tuple[Path, ...], TemporaryFolder], None], **options: Any
) -> None:
    """Hands its files to `take` and starts empty again. They last as long as their folder object."""
    tab = state.tab()
    key, act = state.scoped(f"{key}.{tab.uploads}"), tab.action(lambda files: take(*saved(files)))

    def changed() -> None:
        value = state.widget_value(key)
        if files := value if isinstance(value, list) else [value] * (value is not None):
            tab.uploads += 1
            act(files)
            context = get_script_run_ctx()
            for file in files if context else ():  # Streamlit would hold them until the tab closes
                context.uploaded_file_mgr.remove_file(context.session_id, file.file_id)  # type: ignore[union-attr]

    st.file_uploader(label, key=key, on_change=changed, **options)


def saved(files: list[Any]) -> tuple[tuple[Path, ...], TemporaryFolder]:
    """Each under its own name, in a folder of its own. A browser may send any text as a name."""
    folder, paths = TemporaryFolder(), []
    for number, file in enumerate(files):
        name = re.sub(r'[\x00-\x1f<>:"/\\|?*]', "_", file.name).strip(". ")
        path = folder.path / str(number) / (name.encode()[-200:].decode(errors="ignore") or "upload")
        path.parent.mkdir()
        path.write_bytes(file.getvalue())
        paths.append(path)
    return tuple(paths), folder
