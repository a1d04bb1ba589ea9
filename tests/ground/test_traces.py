import numpy as np
import pandas as pd
import pytest
import shapely

from mobilens.core.compute.recipe import Recipe
from mobilens.core.data.area import EVERYWHERE, Area
from mobilens.core.data.geo import to_plane
from mobilens.core.ground import traces
from mobilens.core.ground.traces import traced_streets
from mobilens.core.ingest import read
from tests.tables import ORIGIN, commuters, dataset_of, line_through, riders, trips_of

CELL_KM = 0.04
HIGH_STREET, CORNER = [(-2, -0.7), (2, 0.9)], [(-2, 2), (0, 2), (0, 4)]


def along(corners, people, *, every_s=15, kmh=30, noise_km=0.0, trips=1):
    """Fixes of people who each travel a street, out of step with one another."""
    street, random, tables = shapely.LineString(corners), np.random.default_rng(0), []
    for person in people:
        for trip in range(trips):
            hours = np.arange(random.uniform(0, every_s), street.length / kmh * 3600, every_s) / 3600
            points = shapely.get_coordinates(shapely.line_interpolate_point(street, hours * kmh))
            east, north = random.normal(points, noise_km).T
            start = 24 * trip + abs(corners[0][1]) * 3
            columns = {"person": f"p{person:02}", "time": start + hours, "east_km": east, "north_km": north}
            tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)


def fixes(*tables, origin=ORIGIN):
    return dataset_of("fixes", **pd.concat(tables, ignore_index=True), origin=origin)


def drawn(streets, origin=ORIGIN):
    """All the lines, in km."""
    return shapely.transform(
        shapely.MultiLineString(list(streets.geometry)),
        lambda xy: np.column_stack(to_plane(xy[:, 1], xy[:, 0], origin)),
    )


def follows(lines, corners):
    truth = shapely.LineString(corners)
    return truth.buffer(CELL_KM).covers(lines) and 0.85 < lines.length / truth.length < 1.02


@pytest.mark.parametrize("origin", [ORIGIN, (-17, 180)])
def test_ten_people_draw_a_street_and_nine_do_not_however_often_they_take_it(origin):
    dataset = fixes(
        along(HIGH_STREET, range(10), every_s=10), along(CORNER, range(9), trips=5), origin=origin
    )
    streets = traced_streets(dataset, EVERYWHERE, 10)
    assert follows(drawn(streets, origin), HIGH_STREET)
    assert set(streets["people"]) == {10}


def test_too_few_people_beside_a_street_do_not_move_it():
    street, beside = along([(-2, 0), (2, 0)], range(10)), along([(-2, 0.04), (2, 0.04)], range(10, 19))
    alone, with_others = (
        traced_streets(fixes(*each), EVERYWHERE, 10) for each in ([street], [street, beside])
    )
    assert len(alone) == 1 and alone.equals(with_others)


def test_a_noisy_band_is_one_line():
    streets = traced_streets(fixes(along(CORNER, range(60), noise_km=0.025, trips=2)), EVERYWHERE, 10)
    assert len(streets) == 1 and follows(drawn(streets), CORNER)


def test_long_steps_are_filled_in_along_a_straight_but_cut_no_corner():
    lines = drawn(traced_streets(fixes(along(CORNER, range(60), every_s=90)), EVERYWHERE, 3))
    assert shapely.LineString(CORNER).buffer(2 * CELL_KM).covers(lines) and lines.length > 3


def test_silences_and_people_at_rest_draw_nothing():
    rare = along(HIGH_STREET, range(20), every_s=180, kmh=5)
    resting = along([(0, 5), (1, 5)], range(20), every_s=2, kmh=1, noise_km=0.001)
    assert traced_streets(fixes(rare, resting), EVERYWHERE, 10).empty


@pytest.fixture(scope="module")
def town():
    return fixes(along(HIGH_STREET, range(30), noise_km=0.005), along(CORNER, range(10, 25)))


def test_parts_row_order_and_a_first_reading_change_nothing(town, monkeypatch):
    whole = traced_streets(town, EVERYWHERE, 10)
    monkeypatch.setattr(traces, "FEW_ROWS", 0)
    stored = read(town.rows.sample(frac=1, random_state=0), timezone="UTC", parts=3)
    monkeypatch.setattr(type(stored), "in_memory", pytest.fail)
    recipe = Recipe(traced_streets, stored, EVERYWHERE, 10)
    assert recipe.reports_progress and len(stored.parts) == 3
    assert len(whole) == 2 and whole.equals(recipe.function(*recipe.arguments))


@pytest.mark.parametrize(("limit", "value"), [("MOST_BLOCKS", 2), ("MOST_CELLS", 100), ("MOST_VERTICES", 0)])
def test_over_a_limit_the_busiest_stay(town, monkeypatch, limit, value):
    value = value or traced_streets(town, EVERYWHERE, 10).count_coordinates().sum() - 1
    monkeypatch.setattr(traces, "FEW_ROWS", 0)
    monkeypatch.setattr(traces, limit, value)
    assert shapely.LineString(HIGH_STREET).buffer(CELL_KM).covers(drawn(traced_streets(town, EVERYWHERE, 10)))


@pytest.mark.parametrize(
    "area", [Area(circle=(*ORIGIN, 1)), Area(wkt=shapely.box(12.485, 55.69, 12.515, 55.71).wkt)]
)
def test_streets_end_at_the_edge_of_the_area(town, area):
    lines = drawn(traced_streets(town, area, 10))
    assert shapely.Point(0, 0).buffer(1.1).covers(lines) and 1.8 < lines.length < 2.1


def test_only_fixes_and_the_own_lines_of_trips_draw():
    people = [f"p{number}" for number in range(10)]
    trips = [(8, 9, *CORNER[0], *CORNER[-1])] * 10
    lined = trips_of(*trips, person=people, line=[line_through(*CORNER[:2], (0, 3), CORNER[2])] * 10)
    assert drawn(traced_streets(lined, EVERYWHERE, 10)).length == pytest.approx(4, rel=0.05)
    for dataset in (trips_of(*trips, person=people), riders(), commuters(people, days=1)):
        streets = traced_streets(dataset, EVERYWHERE, 10)
        assert streets.empty and set(streets) == {"geometry", "people"}
