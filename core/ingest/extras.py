"""Tables that accompany location data: people's attributes, and zones or other context layers."""

from collections import Counter
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from functools import partial
from typing import TYPE_CHECKING, Any, Unpack

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
import shapely

from ..compute.temporary import TemporaryFolder
from ..errors import MobilensError
from ..wording import counted
from .infer.names import POSITION, named
from .infer.place import frame_of, position_roles
from .infer.roles import missing, proposed_roles
from .limits import NeedsSetting, NotData, parsing
from .params import ReadOptions, ReadParams
from .parse.positions import faults, in_degrees, positions, shapes_in, wrapped
from .parse.values import flat, identifiers, is_blank, is_numeric, matches, numbers
from .readers import open_table
from .readers.sources import Input, Source, open_sources
from .readers.table import Tally

if TYPE_CHECKING:
    import geopandas as gpd


@dataclass
class Guesses:
    """What a reading chose, and from what. It is filled as far as the reading gets."""

    layers: list[str] = field(default_factory=list)
    layer: str = ""
    format: str = ""
    columns: list[str] = field(default_factory=list)
    roles: dict[str, str] = field(default_factory=dict)
    crs: str = ""


def _tables(sources: list[Source], params: ReadParams) -> dict[str, Source | None]:
    """Every file, sheet and layer by name; None for those that are not the one asked for."""
    found: dict[str, Source | None] = {}
    stems = Counter(file.plain_name.stem for file in {source.first.file for source in sources})
    for file in dict.fromkeys(source.first.file for source in sources):
        opened = {source.first.layer: source for source in sources if source.first.file == file}
        layers = next(iter(opened.values())).first.layers
        if len(layers) < 2:
            found[str(file.name) if stems[file.plain_name.stem] > 1 else file.plain_name.stem] = opened[""]
        for name in layers if len(layers) > 1 else ():
            key = f"{name} in {file.name}" if name in found else name
            if params.layer not in ("", key):
                found[key] = None
                continue
            with suppress(NotData):  # an empty sheet
                found[key] = opened.get(name) or Source([open_table(file, replace(params, layer=name), [])])
    return found


@contextmanager
def _opened(
    path: Input, params: ReadParams, guesses: Guesses, merit: Callable[[Source], Any]
) -> Iterator[tuple[Source, pa.Table, list[str]]]:
    """The table that is asked for or has most merit, its rows, and notes on those that it could not give."""
    with TemporaryFolder() as scratch:
        tally = Tally()
        tables = _tables(sources := open_sources([path], params, scratch, tally), params)
        guesses.layers, top = list(tables), sources[0].first.file.name.parts[0]
        if params.layer in tables or len(tables) == 1:
            best = [params.layer] if len(tables) > 1 else list(tables)
        else:
            with parsing(top):
                merits = {name: merit(each) for name, each in tables.items() if each and not params.layer}
            best = [name for name in merits if merits[name] == max(merits.values())]
        if len(best) != 1 or not (source := tables[best[0]]):
            offered = best or guesses.layers
            question = f"{top} holds several tables: {', '.join(offered)}. Which one is it?"
            raise NeedsSetting(question, "layer", "NAME", offered)
        guesses.layer, guesses.format, guesses.columns = best[0], source.first.format, source.columns
        with parsing(source.name):
            if not (batches := list(source.batches(source.columns, tally))):
                raise MobilensError(f"{source.name} has no rows{f' in {best[0]}' * (len(tables) > 1)}.")
            notes = [
                f"Left out {counted(count, 'row')} of {source.name}: {reason}."
                for reason, count in tally.report.dropped.items()
            ]
            yield source, pa.concat_tables(batches, promote_options="permissive"), notes


def _attribute(column: pa.Array, name: str, notes: list[str], *, labels: bool = False) -> pd.Series:
    """Numbers if most cells are, the others being missing and noted; else text, so that 007 keeps its zeros.

    Among `labels` or a few classes, a cell such as 4A or 3+ is no mistake, and makes the column text.
    """
    column = flat(column)
    if is_numeric(column):
        return (column.cast(pa.float64()) if pa.types.is_decimal(column.type) else column).to_pandas()
    if pa.types.is_nested(column.type) or pa.types.is_binary(column.type):
        return column.to_pandas().map(str, na_action="ignore").astype("str")
    cells = pc.replace_substring_regex(identifiers(column), r"\pZ+", " ")  # or one group would be two
    groups = not matches(cells, r"^[^\pL]*\d,(\d{1,2}|\d{4,})$|^-?0,").any()
    values, blank = numbers(cells, comma_groups=groups, dot_groups=not groups), is_blank(cells)
    read = np.isfinite(values)
    odd = cells.filter(~read & ~blank)
    codes = matches(cells, r"^0\d\d+$|^\d{16}").any() or matches(cells, r"^0\d").sum() > read.sum() / 5
    classes = matches(odd, r"\d").any() and (labels or len(np.unique(values[read])) < 10)
    if len(odd) >= read.sum() or codes or classes:
        return cells.to_pandas().astype("str").mask(blank & ~matches(cells, "^None$"))
    if len(odd):
        shown = ", ".join(f"“{cell[:30]}”" for cell in odd.unique()[:3].to_pylist())
        verb = "is not a number, and counts" if len(odd) == 1 else "are not numbers, and count"
        notes.append(f"{counted(len(odd), 'cell')} of {name} {verb} as missing: {shown}.")
    values = np.where(read, values, np.nan)
    return pd.Series(values.astype(np.int64) if read.all() and (values % 1 == 0).all() else values)


def _only(table: pd.DataFrame, keep: Any, name: str, lacking: str, notes: list[str]) -> pd.DataFrame:
    """The rows to keep. The others are counted for `dropped_note`, unless they are wholly empty."""
    kept = table[keep].reset_index(drop=True)
    rest = table[~keep].drop(columns=["person", "geometry"], errors="ignore")
    if count := int(rest.notna().any(axis=1).sum()) if len(rest.columns) else len(rest):
        notes = [f"Left out {counted(count, 'row')} of {name} with no {lacking}.", *notes]
    if notes:
        kept.attrs["dropped"] = " ".join(notes)
    return kept


def dropped_note(table: pd.DataFrame) -> str:
    """The rows and cells that `read_table` or `read_layer` left out of a table, in sentences; or nothing."""
    return table.attrs.get("dropped", "")


def read_table(path: Input, *, id_column: str | None = None, **settings: Unpack[ReadOptions]) -> pd.DataFrame:
    """Read a table of people's attributes.

    Args:
        path: A file in any format that `read` takes, or a pandas frame.
        id_column: The column of people's ids. By default it is found by name, or else is the first.
        **settings: Reading options, such as `layer` and `encoding`.

    Returns:
        The table, with its ids as text in the column `person`. In a column of numbers, any other cell is
        a missing value.

    Example:
        >>> len(read_table("sample_data/simulated_gps_people.csv"))
        60
    """
    params = ReadParams(**settings)
    return attributes_in(path, replace(params, columns={"person": id_column or ""}), Guesses())


def attributes_in(
    path: Input, params: ReadParams, guesses: Guesses, people: Collection[str] = ()
) -> pd.DataFrame:
    """As `read_table`. The ids of the data's `people` tell which sheet and column hold them."""
    best_ids = partial(_id_column, given=params.columns.get("person", ""), people=set(people))
    with _opened(path, params, guesses, lambda source: best_ids(source)[0]) as (source, rows, notes):
        ids = params.columns.get("person") or best_ids(source)[1]
        if ids not in source.columns:
            raise missing(source, f"column {ids!r}", "person")
        guesses.roles = {"person": ids}
        others = {
            "person (not the id)" if name == "person" else name: _attribute(rows[name], name, notes)
            for name in source.columns
            if name not in (ids, "geometry", source.first.geometry)
            and not (name.startswith("unnamed ") and is_blank(rows[name]).all())
        }
        table = pd.DataFrame({"person": identifiers(rows[ids]).to_pandas().astype("str"), **others})
    if (table["person"] == "").all():
        raise missing(source, f"id in {ids}", "person")
    return _only(table, table["person"] != "", source.name, "id", notes)


def _id_column(source: Source, given: str, people: set[str]) -> tuple[tuple[bool, ...], str]:
    """The column with most merit as people's ids. Row numbers can match ids by chance, so names count too."""
    sure, maybe = named("person", source.columns), named("maybe_person", source.columns)
    order = list(dict.fromkeys([*sure, *maybe, *source.columns]))

    def merit(name: str) -> tuple[bool, ...]:
        cells = [cell for cell in identifiers(source.cells(name)).to_pylist() if cell]
        distinct = len(set(cells)) > len(cells) / 2
        matched = len(people.intersection(cells)) / max(min(len(people), len(cells)), 1)
        called = name in sure + maybe and bool(cells)
        known = matched > 0 and (called or (distinct and matched > 0.2))
        return (
            name == given,
            known,
            called and name in sure,
            called,
            called and distinct,
            known and matched > 0.5,
        )

    return max(((merit(name), name) for name in order), key=lambda pair: pair[0])


def read_layer(
    path: Input, *, crs: str | None = None, layer: str | None = None, **settings: Any
) -> "gpd.GeoDataFrame":
    """Zones, lines or points with their attributes, in EPSG:4326. `settings` are reading options."""
    return layer_in(path, ReadParams(crs=crs or "", layer=layer or "", **settings), Guesses())


def layer_in(path: Input, params: ReadParams, guesses: Guesses, *, areas: bool = False) -> "gpd.GeoDataFrame":
    """As `read_layer`. Where `areas` are wanted, a file's one layer of polygons is taken without asking."""
    import geopandas as gpd

    def merit(source: Source) -> tuple[bool, ...]:
        shape = (roles := _position_columns(source, params)).get("geometry")
        dimensions = shapely.get_dimensions(shapes_in(source.sample[shape][:100])) if areas and shape else []
        return 2 in dimensions, bool(source.first.geometry) or "geometry" in source.columns, bool(roles)

    with _opened(path, replace(params, kind="places"), guesses, merit) as (source, rows, notes):
        roles = guesses.roles = _position_columns(source, params)
        guesses.crs = params.crs or source.first.crs
        if "geometry" not in roles and not {"lat", "lon"} <= roles.keys():
            raise missing(source, "geometry, and no latitude and longitude", "lat")
        shapes = _shapes(source, rows, roles, params, tally := Tally())
        notes += tally.report.notes
        attributes = {
            name: _attribute(rows[name], name, notes, labels=True)
            for name in source.columns
            if name not in (*roles.values(), "geometry")
        }
        features = gpd.GeoDataFrame(attributes, geometry=shapely.force_2d(shapes), crs=4326)
    vertices, owners = shapely.get_coordinates(shapes, return_index=True)
    placed = shapely.get_num_coordinates(shapes) > 0
    placed[owners[~np.isfinite(vertices).all(axis=1)]] = False
    if not placed.any():
        raise MobilensError(f"{source.name} has no feature with a position that is complete and all numbers.")
    return _only(features, placed, source.name, "position", notes)


def _position_columns(source: Source, params: ReadParams) -> dict[str, str]:
    given = {role: name for role, name in params.columns.items() if name in source.columns}
    source = replace(source, chosen=given)
    roles = {role: name for role, name in proposed_roles(source).items() if role in POSITION}
    return position_roles(source, roles) or roles


def _shapes(source: Source, rows: pa.Table, roles: dict[str, str], params: ReadParams, tally: Tally) -> Any:
    frame = frame_of(source, roles, params, tally)
    with np.errstate(invalid="ignore"):
        shapes = shapes_in(rows[roles["geometry"]]) if "geometry" in roles else np.array([None])
    if shapely.is_missing(shapes).all():
        lat, lon = positions(rows, roles, frame.crs, frame.swap)
        faulty = np.logical_or.reduce(list(faults(lat, lon).values()))
        return np.where(faulty, None, shapely.points(wrapped(lon), lat))
    return shapely.transform(
        shapes, lambda xy: np.column_stack(in_degrees(xy[:, 1], xy[:, 0], frame.crs, frame.swap)[::-1])
    )
