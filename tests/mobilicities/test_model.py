from dataclasses import replace

import geopandas as gpd
import numpy as np
import pandas as pd
import pyproj
import pytest
import shapely

from mobilens.core.data.layers import ContextLayer
from mobilens.core.mobilicities import context, profiles, trips
from mobilens.core.mobilicities.comparison import in_one_view, lineage, matched
from mobilens.core.mobilicities.exports import export_tables
from mobilens.core.mobilicities.matching import Name, cosines, footprint, match_names
from mobilens.core.mobilicities.params import FactorParams, MatrixParams, TripParams
from mobilens.core.views.colours import category
from mobilens.core.views.mobilicities.ranks import periods_chart
from mobilens.core.workshop.project import current_survey


def test_a_new_rank_or_period_never_repeats_detection_and_a_seen_one_is_held(study, dataset, monkeypatch):
    first = study.atlas(dataset)
    monkeypatch.setattr(trips, "_detect_in_part", None)
    study.factor_params, study.matrix_params = FactorParams(rank=5), MatrixParams(period="evening")
    assert study.atlas(dataset).rank == 5
    assert study.atlas(dataset, rank=8, period="all") is first


def test_colours_follow_the_match(study, dataset):
    first = study.atlas(dataset)
    for other in (
        study.atlas(dataset, rank=11),
        study.atlas(dataset, rank=5),
        study.atlas(dataset, period="morning"),
    ):
        assert len(set(other.colours)) == other.rank
        close = matched(first, other).query("cosine > 0.9")
        assert len(close) >= 3
        assert [first.colours[each - 1] for each in close["mobilicity"]] == [
            other.colours[into[0] - 1] for into in close["into"]
        ]
    assert sorted(study.atlas(dataset, rank=24).colours) == list(range(24))


def test_names_follow_close_matches_only_and_are_never_lost(project, study, dataset):
    first = study.atlas(dataset)
    for each in range(8):
        study.set_name(first, each, f"N{each}", f"note {each}")
    for rank in (3, 12):
        other = study.atlas(dataset, rank=rank)
        for row, match in other.names.items():
            assert cosines(other.weights, first.weights)[row, int(match.name.name[1])] >= 0.9
            assert other.labels[row] == f"{row + 1} · {match.name.name} (inherited)"
        assert len(other.names) + len(other.absent(project.document.names)) == 8
    assert len(study.atlas(dataset, rank=3).absent(project.document.names)) >= 5
    study.trip_params = TripParams(first_date="2024-07-30")
    assert len(study.atlas(dataset).names) == 8
    study.trip_params = TripParams()
    summary = export_tables(study.atlas(dataset))["mobilicity_summary"]
    assert summary[["name", "note"]].to_numpy().tolist() == [
        [f"N{each}", f"note {each}"] for each in range(8)
    ]


def test_typing_over_an_inherited_name_leaves_the_original(study, dataset):
    first = study.atlas(dataset)
    fates = matched(first, study.atlas(dataset, rank=9)).query("fate == 'same'")
    own, heir = fates["mobilicity"].iloc[0] - 1, fates["into"].iloc[0][0] - 1
    study.set_name(first, own, "Metro", "the note")
    for typed in ("", "Metro, east"):
        study.set_name(study.atlas(dataset, rank=9), heir, typed)
        assert study.atlas(dataset, rank=9).name(heir) == typed
        assert any("Metro" in label for label in study.atlas(dataset, rank=10).labels)
        assert study.atlas(dataset).labels[own] == f"{own + 1} · Metro"
    assert study.atlas(dataset, rank=9).labels[heir] == f"{heir + 1} · Metro, east"
    study.set_name(first, own, "")
    assert study.atlas(dataset).name(own) == "" != study.atlas(dataset, rank=9).name(heir)


def with_weights(model, *spans):
    """A fit whose mobilicities are even over runs of ten towers."""
    weights = np.zeros((len(spans), len(model.towers)))
    for row, (first, end) in zip(weights, spans, strict=True):
        row[10 * first : 10 * end] = 0.1 / (end - first)
    rank = FactorParams(rank=len(spans))
    factors = replace(model.factors, params=rank, weights=weights, memberships=np.eye(len(spans)))
    return replace(model, factors=factors, colours=list(range(len(spans))))


def test_the_matcher_says_same_splits_merges_changes_and_none(model):
    first = with_weights(model, (0, 2), (2, 4), (4, 5), (5, 6), (6, 9), (20, 21))
    second = with_weights(model, (30, 31), (7, 10), (4, 6), (3, 4), (2, 3), (0, 2))
    fates = matched(first, second)
    assert fates["fate"].tolist() == ["same", "splits", "merges", "merges", "changes", "none"]
    assert [set(into) for into in fates["into"]] == [{6}, {4, 5}, {3}, {3}, {2}, set()]
    assert "→" not in periods_chart(first, second).tables["pairs"]["words"].iloc[-1]


def test_unrelated_mobilicities_never_share_a_colour_in_one_view(model):
    first = with_weights(model, *((each, each + 1) for each in range(24)))
    second = with_weights(model, *((each, each + 1) for each in range(22, 46)))
    left, right = (category(each.colours).tolist() for each in in_one_view(first, second))
    assert right[:2] == left[22:] and len({*left, *right}) == 46


def test_everyone_is_everyone(model):
    unled = replace(model.factors, memberships=model.factors.memberships * (model.main == 0)[:, None])
    hourly = profiles.time_profiles(replace(model, factors=unled))[0].query("mobilicity == 0")
    hours = model.travel.waypoints["time"][model.matrix.used].dt.tz_convert(model.travel.timezone).dt.hour
    assert hourly["waypoints"].tolist() == np.bincount(hours, minlength=24).tolist()


def test_neither_half_of_a_split_nor_other_towers_take_a_name(model):
    def matrix_at(ids):
        return replace(model.matrix, towers=pd.DataFrame({"tower": list(ids)}))

    name = Name(
        id="1", name="Whole", rank=1, period="all", footprint=footprint(pd.Index([*"abcd"]), np.ones(4))
    )
    assert match_names(matrix_at("abcd"), np.array([[1.0, 1, 0, 0], [0, 0, 1, 1]]), [name]) == {}
    assert match_names(matrix_at("abxy"), np.array([[1.0, 1, 0, 0]]), [name]) == {}
    assert list(match_names(matrix_at("dcba"), np.array([[1.0, 0, 0, 0], [1, 1, 1, 0.9]]), [name])) == [1]


def test_the_metro_shows_in_the_associations(model, layers, planted):
    labels = context.label_towers(model.towers, {name: layer.features for name, layer in layers.items()})
    table = context.associations(model, labels).set_index(["label", "mobilicity"])
    stations, metro = table.loc["Metro stations"], planted["Metro"] + 1
    assert stations.loc[metro, "low"] > 3 > stations.drop(metro)["high"].max()
    near = labels["Metro stations"] & model.matrix.kept_towers
    assert stations.loc[metro, "mean_weight"] == pytest.approx(model.weights[metro - 1, near].mean())
    assert set(table.loc["Highways"].nlargest(2, "lift").index - 1) == {
        planted["River Highway"],
        planted["South Highway"],
    }


@pytest.mark.parametrize(("lat", "lon"), [(-33.4, -70.6), (69.6, 18.9), (-17, 179.999)])
def test_labels_reach_250_metres_in_every_direction(lat, lon):
    metres = np.tile([248, 252], 8)
    lons, lats, _ = pyproj.Geod(ellps="WGS84").fwd([lon] * 16, [lat] * 16, np.arange(16) * 22.5, metres)
    station = gpd.GeoDataFrame(geometry=[shapely.Point(lon, lat)], crs=4326)
    assert (context.towers_near(pd.DataFrame({"lat": lats, "lon": lons}), station) == (metres < 250)).all()


def test_santiagos_real_layers_label_towers(shared, model):
    from mobilens.core.ingest import read_layer

    sites = gpd.GeoSeries.from_xy(model.towers["lon"], model.towers["lat"], crs=4326).to_crs(32719)
    for file in ("metro_lines.geojson", "metro_stations.csv"):
        features = read_layer(shared / "santiago" / file)
        metres = sites.distance(features.to_crs(32719).union_all())
        clear = (metres - 250).abs() > 1
        assert (metres < 250).sum() > 20
        assert (context.towers_near(model.towers, features) == (metres < 250))[clear].all()
    zones = ContextLayer("Comunas", read_layer(shared / "santiago" / "comunas_income.geojson"))
    means = context.zone_profiles(model, zones, context.number_columns(zones.features)[0])["mean"]
    richest = replace(model, zones=zones).whereabouts[means.idxmax()]
    assert "las condes" in richest.lower() or "vitacura" in richest.lower()


def test_zone_profiles_are_weighted_by_the_towers(model):
    halves = gpd.GeoDataFrame(
        {"value": [10, 30]}, geometry=shapely.box([-80, -70.65], -40, [-70.65, -60], -30), crs=4326
    )
    east = model.weights[:, model.towers["lon"] > -70.65].sum(axis=1)
    table = context.zone_profiles(model, ContextLayer("Halves", halves), "value")
    np.testing.assert_allclose(table["mean"], 10 + 20 * east)
    np.testing.assert_array_equal(table["p50"], np.where(east > 0.5, 30, 10))


def test_relevance_runs_from_weight_to_distinctiveness(model):
    busiest, distinctive = (profiles.top_towers(model, 0, at) for at in (0, 1))
    np.testing.assert_allclose(busiest["weight"], np.sort(model.weights[0])[::-1][:15])
    assert (np.diff(distinctive["share"]) < 1e-5).all()
    assert distinctive["share"].mean() > busiest["share"].mean()
    mix = profiles.tower_mix(model, busiest.index[0])
    assert mix["share"].iloc[0] == pytest.approx(busiest["share"].iloc[0])


def test_hours_show_the_planted_peaks(model, planted):
    hourly, weekly = (table[table["mobilicity"] > 0] for table in profiles.time_profiles(model))
    morning = hourly[hourly["hour"] < 11]
    mean = (morning["hour"] * morning["share"]).groupby(morning["mobilicity"]).sum() / morning.groupby(
        "mobilicity"
    )["share"].sum()
    assert mean[planted["River Highway"] + 1] - mean[planted["South Highway"] + 1] == pytest.approx(
        1.3, abs=0.3
    )
    assert (
        hourly["waypoints"].sum()
        == weekly["waypoints"].sum()
        == pytest.approx(model.matrix.counts.sum(), rel=0.01)
    )
    assert (hourly["people"] <= hourly["waypoints"]).all()


def test_people_are_led_by_their_planted_pattern(model, log, planted):
    expected = log.people["pattern"].map(planted).to_numpy()[model.matrix.people]
    assert (model.main == expected).mean() > 0.9
    bands = profiles.people_bands(model).drop_duplicates("first")
    assert bands["people"].sum() == model.led.sum()
    assert bands["people"].min() >= 10
    pair = profiles.shared_people(model).nlargest(1, "people").iloc[0]
    main, other = int(pair["mobilicity"]) - 1, int(pair["other"]) - 1
    assert pair["people"] == ((model.main == main) & (model.shares[:, other] >= 0.2)).sum()


def test_lineage_counts_people_between_main_mobilicities(study, dataset):
    low, high = study.atlas(dataset, rank=4), study.atlas(dataset, rank=5)
    flows = lineage([low, high])
    pairs = pd.DataFrame({"source": low.main + 1, "target": high.main + 1}).query("source > 0 and target > 0")
    assert flows.set_index(["source", "target"])["people"].to_dict() == pairs.value_counts().to_dict()


def test_activity_spaces_join_by_id(model):
    ids = model.travel.people["person"].iloc[model.matrix.people]
    people = pd.DataFrame({"person": ids, "k": 1 + (model.main == 2), "radius_of_gyration_km": model.main})
    spaces = profiles.activity_spaces(model, people.sample(frac=1, random_state=0))
    assert spaces["polycentric"].tolist() == [0, 0, 1, 0, 0, 0, 0, 0]
    assert spaces["median_radius_km"].tolist() == list(range(8))
    assert spaces["people"].tolist() == model.led.tolist()


def test_a_survey_is_held_only_for_its_settings(project, study, dataset):
    survey = study.run_survey(dataset, 7, 8)
    assert project.results.peek(current_survey(dataset, project.document)) is survey
    assert survey.ranks["relative_error"].iloc[1] == study.atlas(dataset).factors.relative_error
    study.matrix_params = replace(study.matrix_params, period="morning")
    assert current_survey(dataset, project.document) is None


def test_a_sample_of_people_gives_the_same_hours(model):
    whole, sampled = (
        profiles.time_profiles(model, about)[0] for about in (None, model.matrix.counts.sum() // 2)
    )
    assert sampled["waypoints"].sum() == pytest.approx(whole["waypoints"].sum() / 3, rel=0.1)
    assert (sampled["people"] <= whole["people"]).all()
    assert np.corrcoef(sampled["share"], whole["share"])[0, 1] > 0.97
