"""Records to weighted places."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from ..data.columns import codes, person_offsets
from ..data.dataset import Dataset
from ..data.geo import Ints, lat_lon, unit_vectors
from .filters import filter_steps
from .grouping import connected_groups, split_by_infomap
from .params import Filters, PlaceParams, StayParams
from .records import Weighting, hours, records_of, weighting


@dataclass(frozen=True, eq=False, kw_only=True)
class Places:
    """Where people spend their time.

    `table` has person, place, lat, lon, weight; a person's places are numbered from 0, heaviest
    first. `records` has person, lat, lon, weight, place, start and end if there are times,
    and for stays from fixes or trips the share that is `inferred`.
    `removed` has filter, records, people. `left_out` has person, reason.
    """

    table: pd.DataFrame
    records: pd.DataFrame
    weighed_by: Weighting
    moments: bool
    """Whether the records are instants, to which a duration was only lent."""
    removed: pd.DataFrame
    left_out: pd.DataFrame


def find_places(
    dataset: Dataset,
    stays: StayParams = StayParams(),
    places: PlaceParams = PlaceParams(),
    filters: Filters = Filters(),
) -> Places:
    """Find each person's places, weighted by the hours spent there or by visits.

    Args:
        dataset: Data of any kind. All its rows are brought into memory.
        stays: How fixes become stays.
        places: How stays become places, and how those are weighed.
        filters: Which records and people count.

    Returns:
        `table` has person, place, lat, lon and weight; `removed` and `left_out` say what was filtered.

    Example:
        >>> find_places(read("sample_data/simulated_gps.parquet")).weighed_by
        'time'
    """
    records, weighed_by = records_of(dataset, stays, places), weighting(dataset, places)

    def weighed(rows: pd.DataFrame) -> pd.DataFrame:
        if weighed_by != "weight":
            rows = rows.assign(weight=hours(rows) if weighed_by == "time" else 1.0)
        return rows[rows["weight"] > 0]

    reasons = np.full(len(dataset.people), "", dtype=object)

    def leave_out(reason: str) -> int:
        gone = (np.diff(person_offsets(records)) == 0) & (reasons == "")
        reasons[gone] = reason
        return int(gone.sum())

    leave_out(f"no stay of {stays.stay_minutes} minutes or more")
    removed = []
    for name, step in [
        *filter_steps(filters, dataset.timezone, timed="start" in records),
        ("no duration or weight", weighed),
    ]:
        before, records = len(records), step(records)
        removed.append((name, before - len(records), leave_out(name)))

    records = records.reset_index(drop=True)
    table, place = _merged(records, _groups(dataset, records, places))
    return Places(
        table=table,
        records=records.assign(place=place),
        weighed_by=weighed_by,
        moments=dataset.kind in ("check-ins", "events"),
        removed=pd.DataFrame(removed, columns=["filter", "records", "people"]),
        left_out=pd.DataFrame({"person": dataset.people, "reason": reasons}, dtype="str")[reasons != ""],
    )


def _groups(dataset: Dataset, records: pd.DataFrame, params: PlaceParams) -> Ints:
    if dataset.kind in ("places", "events"):  # their positions are places already
        spots = pd.factorize(records["lat"].to_numpy() + 1j * records["lon"].to_numpy())[0]
        return spots * len(dataset.people) + codes(records["person"])
    vectors = unit_vectors(records["lat"], records["lon"])
    groups = connected_groups(vectors, person_offsets(records), params.place_radius_m)
    return (
        split_by_infomap(vectors, groups, params.place_radius_m) if params.grouping == "infomap" else groups
    )


def _merged(records: pd.DataFrame, groups: Ints) -> tuple[pd.DataFrame, Ints]:
    """One row for each group, at its records' centre of mass, and each record's place number."""
    group, distinct = pd.factorize(groups)
    weights, vectors = records["weight"].to_numpy(), unit_vectors(records["lat"], records["lon"])
    weight = np.bincount(group, weights)
    # Rounded, so that the order of a sum cannot change the order of places.
    lat, lon = np.round(
        lat_lon(np.column_stack([np.bincount(group, weights * axis) for axis in vectors.T])), 9
    )
    owner = np.empty(len(distinct), np.int64)
    owner[group] = codes(records["person"])
    order = np.lexsort((lon, lat, -weight.astype(np.float32), owner))
    place = np.empty(len(distinct), np.int64)
    place[order] = np.arange(len(order)) - np.searchsorted(owner[order], owner[order])
    person = pd.Categorical.from_codes(owner, dtype=records["person"].dtype)
    table = pd.DataFrame({"person": person, "place": place, "lat": lat, "lon": lon, "weight": weight})
    return table.take(order).reset_index(drop=True), place[group]
