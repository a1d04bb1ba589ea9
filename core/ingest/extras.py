"""Tables that accompany location data: people's attributes, and zones or other context layers."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import pandas as pd
import pyarrow as pa
import shapely

from ..compute.temporary import TemporaryFolder
from ..errors import MobilensError
from ..wording import counted
from .infer.names import POSITION
from .infer.place import frame_of, position_roles
from .infer.roles import by_name
from .limits import NeedsSetting, parsing
from .params import ReadOptions, ReadParams
from .parse.positions import check_degrees, faults, positions, shapes_in, to_degrees, wrapped
from .parse.values import flat, identifiers, is_blank, is_numeric, matches, numbers, text
from .readers.sources import Input, Source, open_sources
from .readers.table import Tally

if TYPE_CHECKING:
    import geopandas as gpd


@contextmanager
def _opened(path: Input, params: ReadParams) -> Iterator[tuple[Source, pa.Table]]:
    with TemporaryFolder() as scratch:
        tally = Tally()
        sources = open_sources([path], params, scratch, tally)
        sources = [each for each in sources if "geometry" in each.columns] or sources
        named = [each for each in sources if each.first.file.plain_name.stem == params.layer]
        if len(named or sources) > 1:
            names = [each.first.file.plain_name.stem for each in sources]
            raise NeedsSetting(f"The input holds several tables: {', '.join(names)}.", "layer", "NAME", names)
        source = (named or sources)[0]
        with parsing(source.name):
            batches = list(source.batches(source.columns, tally))
            for reason, count in tally.report.dropped.items():
                raise MobilensError(f"{source.name} has rows with {reason}: {count:,}.")
            if not batches:
                raise MobilensError(f"{source.name} has no rows.")
            yield source, pa.concat_tables(batches, promote_options="permissive")


def _attribute(column: pa.Array) -> pd.Series:
    """Numbers if every cell is one; otherwise text, so that a code such as 007 keeps its zeros."""
    column = flat(column)
    if is_numeric(column):
        return (column.cast(pa.float64()) if pa.types.is_decimal(column.type) else column).to_pandas()
    if pa.types.is_nested(column.type):
        return column.to_pandas().astype("str")
    cells = text(column)
    groups = not matches(cells, r",(\d{1,2}|\d{4,})$|^-?0,").any()
    values, blank = numbers(cells, comma_groups=groups, dot_groups=not groups), is_blank(cells)
    if blank.all() or not np.isfinite(values[~blank]).all() or matches(cells, r"^0\d|^\d{16}").any():
        return cells.to_pandas().astype("str").mask(blank & ~matches(cells, "^None$"))
    return pd.Series(values.astype(np.int64) if not blank.any() and (values % 1 == 0).all() else values)


def read_table(path: Input, *, id_column: str | None = None, **settings: Unpack[ReadOptions]) -> pd.DataFrame:
    """Read a table of people's attributes.

    Args:
        path: A file in any format that `read` takes, or a pandas frame.
        id_column: The column of people's ids. By default it is found by name, or else is the first.
        **settings: Reading options, such as `layer` and `encoding`.

    Returns:
        The table, with its ids as text in the column `person`.

    Example:
        >>> len(read_table("sample_data/simulated_gps_people.csv"))
        60
    """
    with _opened(path, ReadParams(**settings)) as (source, rows):
        found = by_name(source)
        ids = id_column or found.get("person") or found.get("maybe_person") or source.columns[0]
        if ids not in source.columns:
            raise MobilensError(f"{source.name} has no column {ids!r}.")
        others = {
            name: _attribute(rows[name]) for name in source.columns if name not in (ids, "person", "geometry")
        }
        table = pd.DataFrame({"person": identifiers(rows[ids]).to_pandas().astype("str"), **others})
    return _only(table, table["person"] != "", source.name, "id")


def _only(table: pd.DataFrame, keep: Any, name: str, lacking: str) -> pd.DataFrame:
    """The rows to keep. The others are counted for `dropped_note`, unless they are wholly empty."""
    kept = table[keep].reset_index(drop=True)
    rest = table[~keep].drop(columns=["person", "geometry"], errors="ignore")
    if count := int(rest.notna().any(axis=1).sum()) if len(rest.columns) else len(rest):
        kept.attrs["dropped"] = f"Left out {counted(count, 'row')} of {name} with no {lacking}."
    return kept


def dropped_note(table: pd.DataFrame) -> str:
    """What `read_table` or `read_layer` left out of a table, in a sentence; or nothing."""
    return table.attrs.get("dropped", "")


def read_layer(path: Input, *, crs: str | None = None, layer: str | None = None) -> "gpd.GeoDataFrame":
    """Zones, lines or points with their attributes, in EPSG:4326."""
    import geopandas as gpd

    with _opened(path, ReadParams(layer=layer or "")) as (source, rows):
        roles = {role: name for role, name in by_name(source).items() if role in POSITION}
        roles = position_roles(source, roles)
        if not roles:
            raise MobilensError(f"{source.name} has no geometry, and no latitude and longitude.")
        shapes = shapes_in(rows[roles["geometry"]]) if "geometry" in roles else np.array([None])
        if shapely.is_missing(shapes).all():
            frame = frame_of(source, roles, ReadParams(crs=crs or ""), Tally())
            lat, lon = positions(rows, roles, frame.crs, frame.swap)
            faulty = np.logical_or.reduce(list(faults(lat, lon).values()))
            shapes = np.where(faulty, None, shapely.points(wrapped(lon), lat))
        else:
            if stored := crs or source.first.crs:
                shapes = shapely.transform(
                    shapes, lambda xy: np.column_stack(to_degrees(xy[:, 0], xy[:, 1], stored))
                )
            lon, lat = shapely.get_coordinates(shapes).T
            check_degrees(lat, lon, source.name, plane_names=True)
        names = [name for name in source.columns if name not in (*roles.values(), "geometry")]
        features = gpd.GeoDataFrame(
            {name: _attribute(rows[name]) for name in names}, geometry=shapely.force_2d(shapes), crs=4326
        )
    features = _only(features, np.isfinite(shapely.bounds(shapes)).all(axis=1), source.name, "position")
    if features.empty:
        raise MobilensError(f"{source.name} has no feature with a position.")
    return features
