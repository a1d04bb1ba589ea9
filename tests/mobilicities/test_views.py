from dataclasses import replace

import numpy as np
import pytest

from benchmarks.trip_accuracy import dataset_of
from mobilens.core.data.area import Area
from mobilens.core.mobilicities import context
from mobilens.core.mobilicities.factors import singular_vectors
from mobilens.core.mobilicities.profiles import time_profiles
from mobilens.core.views.figure import Map
from mobilens.core.views.mobilicities import maps, panels, profiles, ranks, trips
from mobilens.core.views.mobilicities.common import frame
from mobilens.core.views.mobilicities.context import choropleth, labelled_map, zone_chart
from mobilens.core.views.mobilicities.report import default_figures
from mobilens.core.views.render.picture import to_svg
from mobilens.core.workshop.privacy import hide_small_groups
from mobilens.core.workshop.studies import MobilicitiesStudy
from mobilens.core.zones.flows import flows
from mobilens.sample_data import simulate_log


def every_figure(study, dataset, layers, survey=None):
    model, zones = study.atlas(dataset), layers["Districts"]
    return [
        *default_figures(model, survey, list(layers.values())),
        maps.combined_map(model, cells=True),
        maps.single_map(model, 1, distinctive=0.6),
        panels.svd_multiples(model, singular_vectors(model.matrix, study.factor_params)),
        profiles.towers_chart(model, 0, 0.5),
        profiles.mix_chart(model, int(model.weights[0].argmax())),
        profiles.time_chart(model, time_profiles(model)[1], 0),
        profiles.shared_chart(model),
        ranks.lineage_chart([study.atlas(dataset, rank=rank) for rank in (1, 2, 3)]),
        ranks.periods_chart(study.atlas(dataset, period="morning"), study.atlas(dataset, period="evening")),
        labelled_map(model, context.label_towers(model.towers, {"Highways": layers["Highways"].features})),
        choropleth(model, zones, "income"),
        zone_chart(model, context.zone_profiles(model, zones, "income"), "income"),
        trips.flows_map(model.travel, flows(model.travel)),
        trips.events_chart(model.travel),
        trips.trips_chart(model.travel),
    ]


def layer_of(figure, name):
    return next(layer.rows for layer in figure.layers if layer.name == name)


def tables(figure):
    return [layer.rows for layer in figure.layers] if isinstance(figure, Map) else figure.tables.values()


def test_every_figure_draws_with_a_name_that_stays_text(study, dataset, layers):
    study.set_name(study.atlas(dataset), 0, '<b>"O\'Higgins" {0} \\')
    for figure in every_figure(study, dataset, layers, study.run_survey(dataset, 7, 9)):
        svg = to_svg(figure)
        assert "<b>" not in svg
        assert svg.count("<path") + svg.count("<circle") > 5, figure.title


def test_a_log_of_nine_people_leaves_nothing_personal_to_share(city, layers):
    dataset = dataset_of(city, simulate_log(city, 9, 14))
    for figure in every_figure(MobilicitiesStudy(), dataset, layers):
        assert all((table["people"] <= 0).all() for table in tables(hide_small_groups(figure, 10).figure))
        assert (
            figure.title == "Districts by income"
            or any((table["people"] > 0).any() for table in tables(figure))
            or figure.title.startswith("Shared people")
        )


def test_a_towers_people_never_exceed_those_who_passed_it(model):
    passed = model.travel.waypoints.groupby("tower")["person"].nunique()
    rows = layer_of(maps.combined_map(model), "weights")
    assert (rows["people"].to_numpy() <= passed[rows["key"]].to_numpy()).all()
    assert rows["people"].max() > 100


def test_small_multiples_share_one_scale(model):
    dots = layer_of(panels.small_multiples(model), "weights")
    largest = dots.groupby("group")["size"].max() ** 2 / model.weights.max(axis=1)
    np.testing.assert_allclose(largest, largest.iloc[0], rtol=0.01)


@pytest.mark.parametrize("rank", [1, 24])
def test_the_frame_is_the_same_at_every_rank(study, dataset, rank):
    model = study.atlas(dataset, rank=rank)
    assert maps.combined_map(model).bounds == maps.combined_map(study.atlas(dataset)).bounds
    assert layer_of(panels.small_multiples(model), "weights")["group"].nunique() == rank


def test_the_frame_keeps_to_the_study_area(travel):
    half = travel.towers["lat"].rank() > 0.5 * len(travel.towers)
    two_cities = replace(travel, towers=travel.towers.assign(lat=travel.towers["lat"] + 9 * half))
    assert frame(two_cities)[3] > frame(travel)[3] + 8
    assert frame(two_cities.within(Area(circle=(-33.5, -70.6, 50))))[3] < frame(travel)[3]
