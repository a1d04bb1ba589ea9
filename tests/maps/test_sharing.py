"""Maps for others keep what detail privacy allows, and no more."""

from dataclasses import replace

import numpy as np
import pandas as pd
import shapely

from mobilens.core import MobilicitiesStudy, fit_cohort, read
from mobilens.core.centres import CentreParams
from mobilens.core.centres.person import find_person
from mobilens.core.centres.space import space_of
from mobilens.core.stays import Filters, PlaceParams, StayParams
from mobilens.core.views import marks
from mobilens.core.views.centres.cohort_maps import cells_map
from mobilens.core.views.centres.person_map import person_map
from mobilens.core.views.figure import BACKDROP, Film, Key, Map, Seen
from mobilens.core.views.mobilicities.maps import combined_map
from mobilens.core.views.render.picture import to_svg
from mobilens.core.workshop.privacy import disguise, hide_small_groups
from tests.tables import dataset_of


def rows_of(figure, name):
    return next(layer.rows for layer in figure.layers if layer.name == name)


def test_a_hidden_cell_leaves_no_trace_in_a_surface():
    def drawn(*people):
        lon = np.arange(len(people)) * 0.005
        field = marks.field("surface", 0 * lon, lon, people=people, group=0, size=1, metres=500)
        figure = Map(title="", alt="", layers=(field,), bounds=(-0.1, -0.1, 0.1, 0.1))
        return to_svg(hide_small_groups(figure, 10).figure)

    assert drawn(20, 20, 9) == drawn(20, 20) != drawn(20, 20, 10)


def test_a_view_a_film_and_a_small_mobilicity_give_nobody_away():
    levels = pd.DataFrame(
        {"frame": [0, 1, 0], "group": [0, 0, 1], "level": [1, 0.1, 1], "people": [30, 2, 30]}
    )
    figure = Map(
        title="",
        alt="Many and Few",
        layers=(marks.points("dots", [55.7, 55.8], [12.5, 12.6], people=30, group=[0, 1]),),
        bounds=(12, 55, 13, 56),
        legend=(Key("Many", "#000000", people=30, group=0), Key("Few", "#000000", people=4, group=1)),
        seen=Seen((12.5671, 55.6761, 12.5679, 55.6769)),
        film=Film("Play", ("early", "late"), levels),
    )
    shared = hide_small_groups(figure, 10).figure
    np.testing.assert_allclose(shared.seen.view, (12.56, 55.66, 12.58, 55.68))
    assert shared.film.levels["frame"].tolist() == rows_of(shared, "dots")["group"].tolist() == [0]
    assert hide_small_groups(figure.as_seen(Seen(isolated=0)), 10).figure.alt == shared.alt == ""
    assert hide_small_groups(figure.as_seen(Seen(isolated=1)), 10).blank
    misleading = replace(figure.film, levels=levels.assign(level=1.0))
    assert hide_small_groups(replace(figure, film=misleading), 10).figure.film is None


def test_a_slide_of_three_continents_keeps_them_all():
    lat, lon = [30, 51, 35, 35], [-97, 0, 139, 139.5]
    dots = marks.points("dots", lat, lon, people=[20, 20, 20, 20])
    west, _, east, _ = hide_small_groups(
        Map(title="", alt="", layers=(dots,), bounds=(-100, 25, 145, 55)), 10
    ).figure.bounds
    assert west < -97 and east > 139.5


def test_a_backdrop_alone_is_no_slide():
    layers = [
        marks.points(name, [1], [1], people=people) for name, people in ((BACKDROP, 50), ("weights", 3))
    ]
    assert hide_small_groups(Map(title="", alt="", layers=tuple(layers), bounds=(0, 0, 2, 2)), 10).blank


def test_a_persons_days_play_on_their_page_and_are_not_handed_out():
    stays = dataset_of(
        "stays", start=[0, 9, 18, 58], end=[8, 17, 56, 60], east_km=[0, 10, 0, 10.0], north_km=0
    )
    person = find_person(stays, "a", StayParams(), PlaceParams(), Filters())
    space = space_of(person.places, CentreParams(k_min=2))
    figure = person_map(person, space, space.best)
    assert rows_of(figure, "day-stops").groupby("frame").size().tolist() == [3, 1, 2]
    assert figure.film.levels.groupby("frame")["group"].apply(sorted).tolist() == [[0, 1], [0], [0, 1]]
    shared = disguise(replace(figure, seen=Seen(figure.bounds)), "Person A").figure
    assert shared.film is None and rows_of(shared, "day-stops").empty and np.abs(shared.seen.view).max() < 1


def test_new_yorks_slide_is_finest_in_manhattan(shared):
    cohort = fit_cohort(read(shared / "centres/foursquare_places.csv"))
    cells = rows_of(hide_small_groups(cells_map(cohort, min_people=10), 10).figure, "cells")
    assert len(cells) >= 20 and cells["people"].min() >= 10
    assert cells.geometry[cells["value"].idxmax()].distance(shapely.Point(-73.985, 40.755)) < 0.03


def test_a_thin_log_is_shared_as_blurred_areas_where_no_tower_has_enough_people(shared):
    model = MobilicitiesStudy().atlas(read(shared / "towers/hangzhou_movr.csv"))
    towers = rows_of(hide_small_groups(combined_map(model), 5).figure, "weights")
    assert towers["people"].max() < 10
    slide = hide_small_groups(combined_map(model, min_people=10), 10).figure
    surface = rows_of(slide, "surface")
    assert set(surface["group"]) == set(np.flatnonzero(model.led >= 10)) and not surface["text"].any()
    for group, own in surface.groupby("group"):
        truth = np.average(model.towers[["lon", "lat"]], axis=0, weights=model.weights[group])
        drawn = np.average(shapely.get_coordinates(own.geometry), axis=0, weights=own["size"] ** 2)
        assert np.abs(truth - drawn).max() < 0.06
