"""Antennas, from a tower table or from the log itself, merged into one tower for each site."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from ...data.geo import distance_km
from ...errors import MobilensError
from ..infer.names import plain
from ..infer.plan import checked_crs
from ..infer.recognise import POSITION, TOWER_KEY, by_name, settle_position
from ..params import ReadParams
from ..readers.header import UNNAMED
from ..readers.sources import Source
from ..readers.table import Tally
from .positions import faults, positions, wrapped
from .values import encoded, flat, is_true, text

SAME_ANTENNA_KM = 1.0


@dataclass(frozen=True)
class Sites:
    """`tower_of` gives the row of `towers` for each antenna's key."""

    towers: pd.DataFrame
    tower_of: pd.Series


def antenna_keys(rows: pa.Table, columns: list[str]) -> pa.Array:
    """One id from one column or several, such as `LAC-cell`.

    A blank cell makes exporters write the id 12 as 12.0. In several columns, 01 and 1 are one number too.
    """
    whole = r"^(\d+)(?:\.0+)?$" if len(columns) == 1 else r"^0*(\d+?)(?:\.0+)?$"
    parts = [
        pa.DictionaryArray.from_arrays(codes, pc.replace_substring_regex(ids, whole, r"\1"), safe=False)
        for codes, ids in (encoded(rows[name]) for name in columns)
    ]
    if len(parts) == 1:
        return parts[0]
    *_, cell = texts = [flat(part) for part in parts]
    return pc.if_else(pc.equal(cell, ""), "", pc.binary_join_element_wise(*texts, "-"))


def is_tower_table(source: Source) -> bool:
    found = by_name(source)
    placed = found.keys() & {"lat", "tower_lat", "geometry"}
    named = found.keys() & {"tower", "tower_or_place", "maybe_person"}
    return bool(placed and named and not found.keys() & {"person", "time", "start", "weight"})


def tower_roles(source: Source, log_column: str) -> dict[str, str]:
    """The id column is the one named as in the log, or else a likely one, or else the first."""
    found = by_name(source)
    if source.columns[0].startswith(UNNAMED):
        found = dict(zip(("tower", "lat", "lon"), source.columns, strict=False))
    roles = {"lat": found.get("tower_lat"), "lon": found.get("tower_lon")} | found
    same = [name for name in source.columns if plain(name) == plain(log_column)]
    ids = [
        *same,
        *(found[role] for role in ("tower", "tower_or_place", "maybe_person", "place") if role in found),
    ]
    usable = {role: name for role in (*TOWER_KEY, *POSITION, "name", "indoor") if (name := roles.get(role))}
    settle_position(source, usable)
    ids += [name for name in source.columns[:1] if name not in found.values()]
    if not ids or not usable.keys() & set(POSITION):
        raise MobilensError(
            f"The tower table {source.name} needs the columns {log_column}, lat and lon."
            f" It has: {', '.join(source.columns[:30])}."
        )
    return usable | {"tower": ids[0]}


def read_antennas(source: Source, roles: dict[str, str], params: ReadParams, tally: Tally) -> pd.DataFrame:
    """Columns key, tower, lat and lon, and name and indoor where the table has them."""
    crs, frames, own = checked_crs(source, roles, params.crs, params.swap_lat_lon), [], Tally()
    for rows in source.batches(list(set(roles.values())), own):
        lat, lon = positions(rows, roles, crs, params.swap_lat_lon)
        keys = text(antenna_keys(rows, [roles[role] for role in TOWER_KEY if role in roles]))
        frame = pd.DataFrame({"key": keys, "tower": keys, "lat": lat, "lon": wrapped(lon)})
        if "name" in roles:
            frame["name"] = text(rows[roles["name"]]).to_pandas()
        if "indoor" in roles:
            frame["indoor"] = is_true(rows[roles["indoor"]])
        unplaced, named = np.logical_or.reduce(list(faults(lat, lon).values())), frame["key"] != ""
        own.drop("no position", (unplaced & named).sum())
        frames.append(frame[named & ~unplaced])
    if unusable := sum(own.report.dropped.values()):
        tally.note(f"Rows of the tower table without a usable position: {unusable:,}.")
    if not sum(map(len, frames)):
        raise MobilensError(f"The tower table {source.name} has no tower with an id and a position.")
    return pd.concat(frames)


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
