"""What may leave the planner's own screen. Hidden rows are removed, not merely undrawn."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import shapely

from ..data.geo import Floats, from_plane, to_plane
from ..params import Params, setting
from ..views.figure import BACKDROP, NOBODY, NONE, Bounds, Chart, Figure, Film, Layer, Map, Seen
from ..views.marks import bounds_of, padded

KEPT_FILM = 0.75
VIEW_STEP = 0.02
"""In degrees: about 2 km."""


@dataclass(frozen=True, kw_only=True)
class PrivacyParams(Params):
    min_people: int = setting(
        10,
        "Smallest group shown",
        "Presentations and reports leave out towers, zones, flows and groups of fewer people than this.",
        low=2,
        high=1000,
    )


@dataclass(frozen=True)
class Shared:
    """A figure fit to show to others, and a sentence on what was kept back."""

    figure: Figure
    note: str
    blank: bool = False


def _tables(figure: Figure) -> list[pd.DataFrame]:
    return (
        [layer.rows for layer in figure.layers] if isinstance(figure, Map) else list(figure.tables.values())
    )


def too_few(table: pd.DataFrame, min_people: int) -> pd.Series:
    """A missing count is too few. So is 0 at a position, which someone not counted may have put there."""
    harmless = (
        (table["people"] == NOBODY) if "geometry" in table or "lat" in table else (table["people"] <= 0)
    )
    return ~(harmless | (table["people"] >= min_people))


def holds_individuals(figure: Figure, min_people: int) -> bool:
    return figure.person is not None or any(too_few(table, min_people).any() for table in _tables(figure))


def hide_small_groups(figure: Figure, min_people: int) -> Shared:
    tables, keys = _tables(figure), figure.legend if isinstance(figure, Map) else ()
    # A group too small to be named is not drawn either.
    small = [key for key in keys if key.people != NOBODY and key.people < min_people]
    unnamed = [key.group for key in small if key.group != NONE]

    def allowed(table: pd.DataFrame) -> pd.DataFrame:
        table = table[~too_few(table, min_people)]
        return table[~table["group"].isin(unnamed)] if unnamed else table

    kept = [allowed(table) for table in tables]
    hidden = sum(map(len, tables)) - sum(map(len, kept))
    counts = [int((table["people"] > 0).sum()) for table in kept]
    shown, too_small = sum(counts), f"fewer than {min_people} people"
    note = f"Nothing here stands for {too_small}." * bool(shown or small)
    if hidden:
        note = f"{hidden:,} of {hidden + shown:,} marks are hidden: each stands for {too_small}."
    if unnamed:
        note += f" {len(unnamed)} of the {sum(key.group != NONE for key in keys)} in the legend are left out."
    safe = _with_tables(figure, kept)
    if isinstance(safe, Map):
        shown = sum(count for count, layer in zip(counts, safe.layers, strict=True) if layer.name != BACKDROP)
        legend = tuple(key for key in keys if key not in small)
        safe = _refitted(
            replace(safe, legend=legend, film=safe.film and _film(safe.film, unnamed, min_people))
        )
    if not (hidden or small):
        return Shared(safe, note)
    if not shown:
        from ..views.vega import notice  # only a report needs Altair, and every document has these settings

        return Shared(notice(figure.title, "Too few people to show"), note, blank=True)
    return Shared(replace(safe, alt=safe.title), note)  # the text alternative was written from all the rows


def _film(film: Film, unnamed: list[int], min_people: int) -> Film | None:
    """None if so much is hidden that the hours left dark would be taken for quiet ones."""
    named = film.levels[~film.levels["group"].isin(unnamed)]
    kept = named[~too_few(named, min_people)]
    shares = kept.groupby("group")["level"].sum().div(named.groupby("group")["level"].sum(), fill_value=0)
    return replace(film, levels=kept) if len(kept) and shares.min() >= KEPT_FILM else None


def disguise(figure: Figure, pseudonym: str, *, true_positions: bool = False) -> Shared:
    """One person's figure with no id and no tooltip, and by default moved off the real map."""
    figure = replace(_with_tables(figure, _tables(figure)), person=pseudonym)
    if isinstance(figure, Chart):
        return Shared(figure, f"{pseudonym}, a pseudonym.")
    # Not their days, whose dates and order would tell more than the map shows.
    figure = replace(figure, film=None)
    layers = [replace(each, rows=each.rows[each.rows["frame"] == NONE]) for each in figure.layers]
    layers = [
        each if each.mark == "labels" else replace(each, rows=each.rows.assign(text="")) for each in layers
    ]
    if true_positions or not figure.located:
        where = "true" if figure.located else "relative"
        return Shared(
            replace(figure, layers=tuple(layers)), f"{pseudonym}, a pseudonym, in {where} positions."
        )
    west, south, east, north = figure.bounds
    middle = ((south + north) / 2, (west + east) / 2)

    def relative(lon_lat: Floats) -> Floats:
        lat, lon = from_plane(*to_plane(lon_lat[:, 1], lon_lat[:, 0], middle), (0, 0))
        return np.column_stack([lon, lat])

    def moved(layer: Layer) -> Layer:
        rows = layer.rows[layer.rows["people"] > 0]  # towers and streets would give the place away
        return replace(layer, rows=rows.set_geometry(shapely.transform(rows.geometry.to_numpy(), relative)))

    def moved_box(box: Bounds) -> Bounds:
        lon, lat = relative(np.reshape(box, (2, 2))).T
        return bounds_of(lat, lon, least_km=0)

    view = figure.seen.view
    bounds, seen = moved_box(figure.bounds), Seen(view and moved_box(view))
    figure = replace(figure, layers=tuple(map(moved, layers)), bounds=bounds, seen=seen, located=False)
    return Shared(figure, f"{pseudonym}, a pseudonym, in relative positions.")


def _with_tables(figure: Figure, tables: list[pd.DataFrame]) -> Figure:
    """The figure on other rows, without the columns that can hold an id."""
    tables = [table.reset_index(drop=True) for table in tables]
    if isinstance(figure, Chart):
        unnamed = [table.drop(columns="person", errors="ignore") for table in tables]
        return replace(figure, tables=dict(zip(figure.tables, unnamed, strict=True)))
    pairs = zip(figure.layers, tables, strict=True)
    return replace(figure, layers=tuple(replace(layer, rows=rows.assign(key="")) for layer, rows in pairs))


def _refitted(figure: Map) -> Map:
    """Framed by what is left, or in round degrees: the old bounds or view may be drawn round a home."""
    if not figure.located:
        return figure
    if not any(len(layer.rows) for layer in figure.layers):  # only the ground is left
        return replace(figure, bounds=_rounded(figure.bounds), seen=replace(figure.seen, view=None))
    rows = pd.concat([layer.rows for layer in figure.layers])
    personal = rows[rows["people"] > 0]
    lon, lat = shapely.get_coordinates((personal if len(personal) else rows)["geometry"].to_numpy()).T
    framed = np.array(_rounded(figure.bounds))
    left = np.array(padded(bounds_of(lat, lon, least_km=5, around=framed[::2].mean()), 0.03))
    both = np.append(np.maximum(left[:2], framed[:2]), np.minimum(left[2:], framed[2:]))
    bounds, view = both if (both[:2] < both[2:]).all() else left, figure.seen.view
    return replace(
        figure, bounds=tuple(bounds.tolist()), seen=replace(figure.seen, view=view and _rounded(view))
    )


def _rounded(box: Bounds) -> Bounds:
    steps = np.divide(box, VIEW_STEP)
    return tuple((np.append(np.floor(steps[:2]), np.ceil(steps[2:])) * VIEW_STEP).tolist())
