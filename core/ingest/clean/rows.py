"""Batches joined into plain arrays, from which rows can be dropped and counted."""

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...data.columns import instants
from ...data.import_report import EXAMPLES
from ..readers.table import Tally

UNSTATED = {
    "accuracy": pa.scalar(0, pa.float32()),
    "device": pa.scalar(0, pa.int32()),
    "line": pa.scalar(None, pa.large_binary()),
}
"""What a file gives that lacks a column which others, read with it, have."""


class Rows:
    """Columns as arrays, with ids as codes into sorted names."""

    def __init__(self, batches: list[pa.Table]) -> None:
        self.tally = Tally()
        self.names: dict[str, pd.Index] = {}
        self.columns: dict[str, np.ndarray] = {}
        for name in dict.fromkeys(name for batch in batches for name in batch.column_names):
            columns = [
                batch[name].chunks if name in batch.column_names else [pa.repeat(UNSTATED[name], len(batch))]
                for batch in batches
            ]
            self._add(name, [chunk for chunks in columns for chunk in chunks])

    def _add(self, name: str, chunks: list[pa.Array]) -> None:
        if not pa.types.is_dictionary(chunks[0].type):
            self.columns[name] = np.concatenate([chunk.to_numpy(zero_copy_only=False) for chunk in chunks])
            return
        merged = pc.dictionary_encode(pa.concat_arrays([chunk.dictionary for chunk in chunks]))
        order = pc.sort_indices(merged.dictionary).to_numpy()
        rank = np.empty(len(order), np.int32)
        rank[order] = np.arange(len(order))
        ranks = np.split(
            rank[merged.indices.to_numpy()], np.cumsum([len(each.dictionary) for each in chunks])
        )
        self.columns[name] = np.concatenate(
            [ranks[n][each.indices.to_numpy()] for n, each in enumerate(chunks)]
        )
        self.names[name] = pd.Index(merged.dictionary.take(order).to_pandas(), dtype="str")

    def __getitem__(self, name: str) -> np.ndarray:
        return self.columns[name]

    def keep(self, rows: np.ndarray) -> None:
        for name, column in self.columns.items():
            self.columns[name] = column[rows] if rows.dtype == bool else column.take(rows)

    def count(self, reason: str, rows: np.ndarray) -> None:
        self.tally.drop(reason, len(rows), map(self._describe, rows[:EXAMPLES]))

    def drop(self, reason: str, faulty: np.ndarray) -> None:
        if faulty.any():
            self.count(reason, np.flatnonzero(faulty))
            self.keep(~faulty)

    def _describe(self, row: int) -> str:
        cells = {name: column[row] for name, column in self.columns.items() if name not in ("device", "line")}
        cells |= {name: names[cells[name]] for name, names in self.names.items()}
        cells |= {name: instants(self[name][[row]])[0] for name in ("time", "end") if name in cells}
        return ", ".join(f"{name}: {cell}" for name, cell in cells.items())

    def categorical(self, name: str) -> pd.Categorical:
        """With only the ids that still have rows."""
        used = np.zeros(len(self.names[name]), bool)
        used[self[name]] = True
        codes = self[name] if used.all() else (np.cumsum(used, dtype=np.int32) - 1)[self[name]]
        return pd.Categorical.from_codes(codes, self.names[name][used], validate=False)
