"""Mobilicities against the user's own geography: lines, stations and zones (the paper's Figures 1 and 6)."""

from collections.abc import Mapping

import geopandas as gpd
import numpy as np
import pandas as pd
import shapely
from numpy.typing import NDArray

from ..data.geo import mean_position
from ..data.layers import ContextLayer
from .model import MobilicityModel

NEAR_M = 250
RESAMPLES = 400
MOST_GROUPS = 12

Mask = NDArray[np.bool_]


def towers_near(towers: pd.DataFrame, features: gpd.GeoDataFrame, within_m: float = NEAR_M) -> Mask:
    """Which towers lie within a distance of any feature, in an equidistant projection about the towers."""
    lat, lon = mean_position(towers["lat"], towers["lon"])
    metric = f"+proj=aeqd +lat_0={lat} +lon_0={lon} +ellps=WGS84"
    # A long straight edge in degrees is a curve in metres.
    shapes = gpd.GeoSeries(shapely.segmentize(features.geometry.to_numpy(), 0.02), crs=4326).to_crs(metric)
    sites = gpd.GeoSeries.from_xy(towers["lon"], towers["lat"], crs=4326).to_crs(metric)
    tree = shapely.STRtree(sites.to_numpy())
    near = np.zeros(len(towers), bool)
    near[tree.query(shapes.to_numpy(), "dwithin", distance=within_m)[1]] = True
    return near


def label_towers(
    towers: pd.DataFrame, layers: Mapping[str, gpd.GeoDataFrame], within_m: float = NEAR_M
) -> dict[str, Mask]:
    return {name: towers_near(towers, features, within_m) for name, features in layers.items()}


def group_columns(features: gpd.GeoDataFrame) -> list[str]:
    """Columns that sort a layer's features into a few groups, such as the lines of a metro."""
    columns = features.drop(columns=features.geometry.name)
    return [
        str(name) for name, values in columns.items() if 1 < values.astype("str").nunique() <= MOST_GROUPS
    ]


def split_layer(features: gpd.GeoDataFrame, column: str) -> dict[str, gpd.GeoDataFrame]:
    return {str(value): group for value, group in features.groupby(features[column].astype("str"))}


def associations(model: MobilicityModel, labels: Mapping[str, Mask]) -> pd.DataFrame:
    """Each label's mean tower weight in each mobilicity.

    `lift` is that mean as a multiple of the mean over all towers, and `low` to `high` its 95% bootstrap
    interval over the label's towers. A label with no tower has no rows.
    """
    kept = model.matrix.kept_towers
    tables = [pd.DataFrame(columns=["label", "mobilicity", "towers", "mean_weight", "lift", "low", "high"])]
    for label, near in labels.items():
        lifts = model.weights[:, near & kept].T * kept.sum()
        if not (count := len(lifts)):
            continue
        rng = np.random.default_rng(model.factors.params.seed)
        means = [
            np.bincount(rng.integers(count, size=count), minlength=count) @ lifts for _ in range(RESAMPLES)
        ]
        low, high = np.quantile(means, [0.025, 0.975], axis=0) / count
        mean = lifts.mean(axis=0)
        columns = label, np.arange(model.rank) + 1, count, mean / kept.sum(), mean, low, high
        tables.append(pd.DataFrame(dict(zip(tables[0].columns, columns, strict=True))))
    return pd.concat(tables[1:] or tables, ignore_index=True)


def zone_profiles(model: MobilicityModel, zones: ContextLayer, column: str) -> pd.DataFrame:
    """A zone attribute over each mobilicity's towers, by their weight.

    Columns: mobilicity, mean, p10, p25, p50, p75, p90, and `covered`, the weight in zones with a value.
    """
    zone = zones.containing(model.towers["lat"], model.towers["lon"])
    values = np.append(zones.features[column].to_numpy(float, na_value=np.nan), np.nan)[zone]
    known, percents = np.isfinite(values), np.array([10, 25, 50, 75, 90])
    rows = [
        (
            mobilicity,
            np.average(values[known], weights=weights),
            *np.percentile(values[known], percents, weights=weights, method="inverted_cdf"),
            weights.sum(),
        )
        for mobilicity, weights in enumerate(model.weights[:, known], 1)
        if weights.sum() > 0
    ]
    return pd.DataFrame(rows, columns=["mobilicity", "mean", *(f"p{each}" for each in percents), "covered"])


def number_columns(features: gpd.GeoDataFrame) -> list[str]:
    """Attributes that can be mapped, with any that looks like income first."""
    numbers = features.select_dtypes("number").dropna(axis="columns", how="all")
    return sorted(map(str, numbers), key=lambda name: "income" not in name.lower())
