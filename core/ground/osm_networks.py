"""An extract's motorways and urban railways as context layers. Tunnels count: people travel in them."""

import geopandas as gpd
import pandas as pd
import shapely

from ..data.layers import ContextLayer
from .shapes import Bounds, joined_lines
from .water import OSM_CREDIT

MODES = {"subway": "Metro", "light_rail": "Light rail", "tram": "Tram", "monorail": "Monorail"}


def network_layers(ways: pd.DataFrame, routes: pd.DataFrame, frame: Bounds) -> tuple[ContextLayer, ...]:
    """Those that have anything in them."""
    motorways = ways[ways["highway"] == "motorway"]
    roads = pd.DataFrame(
        {"road": _called(motorways).replace("", "Unnamed"), "geometry": motorways["geometry"]}
    )
    layers = (
        ContextLayer("Motorways", _one_each(roads, frame), drawn=False, credit=OSM_CREDIT),
        ContextLayer("Metro and tram lines", _one_each(_metro(ways, routes), frame), credit=OSM_CREDIT),
    )
    return tuple(layer for layer in layers if len(layer.features))


def _called(rows: pd.DataFrame) -> pd.Series:
    """By number if possible: a route's name differs with its direction, and a road's along its length."""
    return rows["ref"].where(rows["ref"] != "", rows["name"]).str.split(";").str[0].str.strip().astype("str")


def _metro(ways: pd.DataFrame, routes: pd.DataFrame) -> pd.DataFrame:
    """Each track, once for each line that runs on it. Routes also list platforms, so they only give names."""
    tracks = ways[ways["railway"].isin(MODES)]
    members, route = shapely.get_parts(routes["geometry"].to_numpy(), return_index=True)
    served = pd.DataFrame({"key": shapely.to_wkb(members), "route": _called(routes).to_numpy()[route]})
    tracks = tracks.assign(key=shapely.to_wkb(tracks["geometry"].to_numpy()))
    tracks = tracks.merge(served.drop_duplicates(), on="key", how="left")
    on_route = tracks["route"].notna()
    # Where there are routes, a track's own name is that of a bridge or a depot.
    own = _called(tracks).where(~on_route.groupby(tracks["railway"]).transform("any").astype(bool), "")
    modes, names = tracks["railway"].map(MODES), tracks["route"].where(on_route, own)
    lines = [
        name if len(name) > 4 else f"{mode} {name}" if name else f"{mode}, unnamed"
        for mode, name in zip(modes, names, strict=True)
    ]
    table = pd.DataFrame({"line": lines, "mode": modes, "geometry": tracks["geometry"]})
    return table[on_route | (tracks["service"] == "")]


def _one_each(pieces: pd.DataFrame, frame: Bounds) -> gpd.GeoDataFrame:
    """One feature of all the pieces that have the same attributes."""
    names = list(pieces.columns.drop("geometry"))
    rows = [
        (*values, shapely.multilinestrings(lines))
        for values, group in pieces.groupby(names)
        if len(lines := joined_lines(group["geometry"].to_numpy(), frame))
    ]
    return gpd.GeoDataFrame(rows, columns=[*names, "geometry"], crs=4326)
