"""Every view draws for every shape of life, as a deck or chart, a picture, and a shared slide."""

import json
from xml.etree import ElementTree

import numpy as np
import pytest

from mobilens.core.centres import CentreParams, Settings, fit_cohort, rhythm
from mobilens.core.centres.person import find_person
from mobilens.core.centres.space import space_of
from mobilens.core.stays import Filters, PlaceParams, StayParams
from mobilens.core.views.centres import cohort_charts, cohort_maps, person_charts, score_charts
from mobilens.core.views.centres.person_map import LAYERS, periods_map, person_map, trajectory
from mobilens.core.views.figure import Map
from mobilens.core.views.render.ground import Ground
from mobilens.core.views.render.interactive import description
from mobilens.core.views.render.picture import to_svg
from mobilens.core.views.render.sheet import laid_out
from mobilens.core.workshop.privacy import disguise, hide_small_groups
from tests.tables import dataset_of

SHAPES = {
    "one place": ([0] * 6, [0] * 6, (50, 8)),
    "two places": ([0, 9] * 3, [0] * 6, (50, 8)),
    "in a line": ([0] * 6, [0, 1, 2, 20, 21, 22], (0, 0)),
    "on the 180th meridian": ([-9, -8, -9, 9, 8, 9], [0, 1, 2, 0, 1, 2], (-17, 180)),
    "on two continents": ([0, 1, 2, 9000, 9001, 9002], [0, 1, 0, 0, 1, 0], (50, 8)),
}


def check(figure):
    shared = hide_small_groups(figure, 10) if figure.person is None else disguise(figure, "Person A")
    for each in (figure, shared.figure):
        svg = to_svg(each)
        assert each.title in "".join(ElementTree.fromstring(svg).itertext())
        assert "nan" not in svg.replace("dominant", "")
        if isinstance(each, Map):
            json.dumps(description(laid_out(each, Ground())), allow_nan=False)


@pytest.mark.parametrize("shape", SHAPES)
def test_every_view_draws(shape):
    east, north, origin = SHAPES[shape]
    starts = np.arange(6) * 30
    dataset = dataset_of(
        "stays", start=starts, end=starts + np.arange(6) + 9, east_km=east, north_km=north, origin=origin
    )
    person = find_person(dataset, "a", StayParams(), PlaceParams(), Filters())
    space = space_of(person.places, CentreParams())
    fit, cohort = space.best, fit_cohort(dataset, Settings(centres=CentreParams(count_thin=True)))
    periods, profile = (
        rhythm.over_time(person, fit, space.params, "weeks"),
        rhythm.weekly_profile(person, fit),
    )
    for figure in (
        person_map(person, space, fit, LAYERS, track=trajectory(dataset)),
        person_map(person, space, fit, [], percent=1),
        periods_map(person, space.cloud, periods),
        score_charts.cover_curves(space.fits, space.k, 0.5, "time", "a"),
        score_charts.gap_chart(space, "a"),
        person_charts.near_and_far(person, space, fit),
        person_charts.weekly_chart(person, profile, rhythm.roles(person, fit, None)),
        person_charts.periods_chart(person, periods),
        cohort_maps.centres_map(cohort),
        cohort_maps.cells_map(cohort, min_people=10),
        cohort_charts.k_distribution(cohort),
        cohort_charts.paired_scores(cohort.people, "trimming", binned=True),
    ):
        check(figure)
