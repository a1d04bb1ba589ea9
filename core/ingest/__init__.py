"""Files in, checked tables out, with a report of what was understood, kept and dropped."""

import tempfile
from pathlib import Path
from typing import Any

from ..data.dataset import Dataset
from .batches import BatchReader, RowCounter
from .extras import dropped_note, read_layer, read_table
from .limits import NeedsSetting
from .params import ReadParams
from .parts import map_people, whole
from .readers.sources import Input

__all__ = ["NeedsSetting", "ReadParams", "dropped_note", "map_people", "read", "read_layer", "read_table"]


def read(
    *inputs: Input, towers: Input | None = None, on_rows: RowCounter | None = None, **settings: Any
) -> Dataset:
    """One dataset from files, folders, archives or pandas frames.

    `settings` are the fields of `ReadParams`, such as `kind`, `columns`, `crs`, `timezone` and
    `file_timezone`. Input that is ambiguous without one of them raises `NeedsSetting`.
    """
    params = ReadParams(**{name: value for name, value in settings.items() if value is not None})
    with tempfile.TemporaryDirectory(prefix="mobilens-") as scratch:
        return whole(BatchReader(inputs, towers, params, Path(scratch), on_rows))
