"""Antennas, from a tower table or from the log itself, merged into one tower for each site."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...data.geo import Floats, distance_km
from ..readers.table import Tally
from .values import encoded, flat

SAME_ANTENNA_KM = 1.0


@dataclass(frozen=True)
class Sites:
    """`tower_of` gives the row of `towers` for each antenna's key."""

    towers: pd.DataFrame
    tower_of: pd.Series


@dataclass(frozen=True)
class Key:
    """The columns of a tower's or a stop's id, such as `LAC-cell`; for trips, the destination's too."""

    columns: tuple[str, ...]
    far_columns: tuple[str, ...] = ()
    in_parts: bool = False
    """Whether a single column holds several numbers, which the other table has apart."""

    def ids(self, rows: pa.Table, *, far: bool = False) -> pa.Array:
        """A blank cell makes exporters write the id 12 as 12.0. In a key of parts, 01 is 1 too."""
        columns = self.far_columns if far else self.columns
        spellings = [(r"^(\d+)\.0+$", r"\1")]
        spellings += [(r"[-_:./ ]+", "-"), (r"\b0+(\d)", r"\1")] * (self.in_parts or len(columns) > 1)
        parts = []
        for codes, ids in (encoded(rows[name]) for name in columns):
            for pattern, plainly in spellings:
                ids = pc.replace_substring_regex(ids, pattern, plainly)
            parts.append(pa.DictionaryArray.from_arrays(codes, ids, safe=False))
        if len(parts) == 1:
            return parts[0]
        *_, cell = texts = [flat(part) for part in parts]
        return pc.if_else(pc.equal(cell, ""), "", pc.binary_join_element_wise(*texts, "-"))

    def ends(self, rows: pa.Table, spots: pd.DataFrame) -> dict[str, Floats]:
        """lat and lon, and for trips end_lat and end_lon, from `spots` by key. NaN where it has none."""
        found: dict[str, Floats] = {}
        for prefix in ("", "end_")[: 1 + bool(self.far_columns)]:
            codes, ids = encoded(self.ids(rows, far=bool(prefix)))
            listed = spots.reindex(ids.to_pandas())
            found |= {prefix + axis: listed[axis].to_numpy(float)[codes] for axis in ("lat", "lon")}
        return found


def without_conflicts(antennas: pd.DataFrame, tally: Tally) -> pd.DataFrame:
    """An id listed at two distant positions cannot place an event."""
    antennas = antennas.sort_values(["key", "lat", "lon"], ignore_index=True)
    first = antennas.groupby("key")[["lat", "lon"]].transform("first")
    far = distance_km(antennas["lat"], antennas["lon"], first["lat"], first["lon"]) > SAME_ANTENNA_KM
    if len(conflicts := antennas["key"][far].unique()):
        tally.note(
            f"Tower ids listed at two distant positions count as missing: {len(conflicts):,}, such as"
            f" {conflicts[0]}. If cell ids repeat between areas, both tables need the area code (LAC)."
        )
    return antennas[~antennas["key"].isin(conflicts)].drop_duplicates("key")


def merge_sites(antennas: pd.DataFrame) -> Sites:
    """Antennas within about a metre are one tower, with their first id, and indoor only if all are."""
    antennas = antennas.drop_duplicates("key").sort_values(["tower", "lat", "lon"], ignore_index=True)
    sites = antennas.groupby(
        [antennas["lat"].round(5).to_numpy(), antennas["lon"].round(5).to_numpy()], sort=False
    )
    how = {"tower": "first", "lat": "first", "lon": "first", "name": "first", "indoor": "all"}
    towers = sites.agg({name: way for name, way in how.items() if name in antennas}).reset_index(drop=True)
    repeat = towers.groupby("tower").cumcount()
    towers["tower"] = towers["tower"].where(repeat == 0, towers["tower"] + " #" + (repeat + 1).astype("str"))
    return Sites(towers, pd.Series(sites.ngroup().to_numpy(np.int32), index=pd.Index(antennas["key"])))
