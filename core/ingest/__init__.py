"""Files in, checked tables out, with a report of what was understood, kept and dropped."""

from pathlib import Path
from typing import Any, Literal, Unpack

from ..compute.parallel import Progress, unwatched
from ..compute.temporary import TemporaryFolder
from ..data.dataset import Dataset
from .batches import BatchReader, RowCounter
from .extras import dropped_note, read_layer, read_table
from .limits import NeedsSetting
from .params import ReadOptions, ReadParams
from .parts import in_memory, on_disk, parts_needed
from .readers.sources import Input

__all__ = ["NeedsSetting", "ReadParams", "dropped_note", "read", "read_layer", "read_table"]


def read(
    *inputs: Input,
    towers: Input | None = None,
    parts: int | Literal["auto"] = 1,
    scratch: str | Path | None = None,
    scheduler: str | None = None,
    on_rows: RowCounter | None = None,
    progress: Progress = unwatched,
    **settings: Unpack[ReadOptions],
) -> Dataset:
    """Read location data into one checked dataset.

    Args:
        *inputs: Files, folders, archives or pandas frames.
        towers: The table that places a log's towers, or the stops that trips run between.
        parts: With more than 1, people are split into that many parts on disk, which last as long as
            the dataset. `"auto"` splits input of over about 450 MB.
        scratch: The folder for those parts. By default, the system's temporary folder.
        scheduler: The address of a Dask cluster that works on the parts; its workers must see `scratch`.
        on_rows: Told the size of each batch of rows as it is read.
        progress: Told the share of the parts that is checked.
        **settings: Reading options, such as `kind`, `columns`, `crs`, `timezone` and `file_timezone`.

    Raises:
        MobilensError: The input cannot be read, or is ambiguous without one of the options.

    Example:
        >>> log = read("sample_data/simulated_tower_log.parquet", towers="sample_data/simulated_towers.csv")
        >>> log.kind, log.timezone, log.report.dropped
        ('events', 'America/Santiago', {})
    """
    given: dict[str, Any] = {name: value for name, value in settings.items() if value is not None}
    params, parent = ReadParams(**given), Path(scratch) if scratch else None
    with TemporaryFolder(parent) as unpacked:
        reader = BatchReader(inputs, towers, params, unpacked, on_rows)
        count = parts_needed(reader.size, parts, clustered=bool(scheduler))
        if count == 1 and not scheduler:
            return in_memory(reader)
        return on_disk(reader, count, unpacked, TemporaryFolder(parent), scheduler, progress)
