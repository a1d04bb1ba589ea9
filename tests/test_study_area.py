"""One study area, names from places, and the method as published."""

import json

import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

from mobilens.core import (
    AreaParams,
    FactorParams,
    Filters,
    Project,
    TripParams,
    open_project,
    project_tables,
    read,
)
from mobilens.core.cli import main
from mobilens.core.data.area import EVERYWHERE, area_of, rows_outside
from mobilens.core.data.geo import distance_km, from_plane
from mobilens.core.data.layers import ContextLayer
from mobilens.core.data.place_names import city_names, place_names, told_apart
from mobilens.core.mobilicities.whereabouts import whereabouts
from mobilens.core.views.centres.findings import cohort_finding
from mobilens.core.workshop.document import Document
from mobilens.core.workshop.slides import slides
from mobilens.sample_data import simulate_city, simulate_gps

BOXES = gpd.GeoDataFrame(
    {"code": ["E01", "E02", "E03"], "name": ["West End", "Middle", "=East End"]},
    geometry=shapely.box([-72, -70.7, -70.6], -35, [-70.7, -70.6, -69], -33),
    crs=4326,
)


@pytest.fixture(scope="module")
def fixes():
    """Eight people in Santiago; two, who log far more, 1,000 km north."""
    city = simulate_city(2, towers=80)
    here, away = (
        simulate_gps(city, 8, 8, 2, interval_s=600).fixes,
        simulate_gps(city, 2, 8, 3, interval_s=30).fixes,
    )
    away = away.assign(person="far " + away["person"].astype("str"), lat=away["lat"] + 9)
    return pd.concat([here.astype({"person": "str"}), away])


@pytest.mark.parametrize("parts", [1, 3])
def test_the_main_city_is_where_most_people_are_and_the_rest_is_counted(fixes, parts):
    dataset = read(fixes, parts=parts)
    area = area_of(dataset, AreaParams())
    assert area.name == "Santiago" and area == area_of(read(fixes), AreaParams())
    near = distance_km(dataset.rows["lat"], dataset.rows["lon"], -33.45, -70.65) <= 50
    assert rows_outside(dataset, area) == (~near).sum() > near.sum()


def test_one_city_and_a_world_of_cities_are_taken_whole():
    lat, lon = from_plane(*np.random.default_rng(0).normal(0, 6, (2, 300)), (-17, 180))
    one = pd.DataFrame({"person": np.arange(300).astype(str), "lat": lat, "lon": lon, "weight": 1})
    assert area_of(read(one), AreaParams()) == EVERYWHERE
    assert area_of(read(one.assign(lat=lat + np.arange(300) % 10 * 5)), AreaParams()) == EVERYWHERE
    assert area_of(read(one.assign(lat=lat + (np.arange(300) % 10 == 0) * 5)), AreaParams()).circle[2] == 50


def test_both_methods_slides_and_exports_keep_to_it_until_everything_is_taken(fixes):
    project = Project(dataset := read(fixes))
    project.mobilicities.factor_params = FactorParams(rank=2)
    cohort, _ = project.centres.cohort(dataset), project.mobilicities.atlas(dataset)
    assert cohort.people["in_study_area"].tolist() == [True] * 8 + [False] * 2
    assert " of 8 people" in cohort_finding(cohort)
    tables = project_tables(project, individuals=True)
    assert tables["mobilicities"]["lat"].max() < -32 and tables["centres_by_2_km_square"]["lat"].max() < -32
    travel = project.mobilicities.trips(dataset)
    weekends, weekdays = (travel.during(period).trips_outside for period in ("weekends", "weekdays"))
    assert 0 < weekends < weekdays == travel.trips_outside - weekends
    assert not tables["trips"]["person"].str.startswith("far").any()
    assert all("km round Santiago" in slide.footnote for slide in slides(project, project.document))

    project.mobilicities.area = AreaParams(study_area="everything")
    assert " of 10 people" in cohort_finding(project.centres.cohort(dataset))
    assert project.mobilicities.trips(dataset).trips["person"].str.startswith("far").any()
    project.centres.filters = Filters(area_wkt=ContextLayer("Boxes", BOXES).outline_wkt(["Middle"]))
    model = project.mobilicities.atlas(dataset)
    assert model.towers["lon"][model.weights.any(axis=0)].between(-70.7, -70.6).all()
    assert project.centres.cohort(dataset).centres["lon"].between(-70.7, -70.6).all()


@pytest.mark.parametrize(
    ("lat", "lon", "place", "city"),
    [
        (39.99, 116.29, "Haidian", "Beijing"),
        (30.34, -97.72, "North Austin", "Austin"),
        (48.853, 2.349, None, "Paris"),
        (-40, -120, "-40.0°, -120.0°", "-40.0°, -120.0°"),
    ],
)
def test_known_places_have_their_names(lat, lon, place, city):
    assert city_names(lat, lon) == [city] and (not place or place_names(lat, lon) == [place])


def test_the_users_zones_come_first_but_codes_and_outlines_name_nothing():
    zones = ContextLayer("Boxes", BOXES)
    assert place_names([-33.5, 39.99], [-70.65, 116.29], zones) == ["Middle", "Haidian"]
    others = ContextLayer("Codes", BOXES.drop(columns="name")), ContextLayer("Outline", BOXES[:1])
    assert Document(layers=others).zones is None and Document(layers=(*others, zones)).zones is zones


def test_routes_and_districts_are_named_and_no_two_alike():
    towers = pd.DataFrame({"lat": -33.5 + 0.002 * (np.arange(40) % 2), "lon": np.linspace(-70.76, -70.5, 40)})
    weights = np.array(
        [np.ones(40), towers["lon"].between(-70.66, -70.63), *[towers["lon"] > -70.53] * 2], float
    )
    found = whereabouts(towers, weights / weights.sum(axis=1, keepdims=True), ContextLayer("Boxes", BOXES))
    assert set(found[0].split(" to ")) == {"West End", "=East End"} and found[1] == "Middle"
    assert len(set(found)) == 4
    assert told_apart(["A", "B", "A"], np.array([1.0, 5, 2]), np.zeros(3)) == ["A (south)", "B", "A (north)"]


def test_the_commands_take_zones_an_area_and_the_published_method(fixes, tmp_path):
    fixes[fixes["person"].isin(["G01", "G02", "G03"])].to_parquet(data := tmp_path / "fixes.parquet")
    BOXES.to_file(zones := tmp_path / "zones.geojson")

    def run(command, *options):
        out = tmp_path / command
        assert main([command, str(data), "--out", str(out), *map(str, options)]) == 0
        return out, json.loads((out / f"{command}.json").read_text())

    out, used = run(
        "centres", "--zones", zones, "--as-published", "--silence-m", 100, "--save", tmp_path / "a.mobilens"
    )
    assert pd.read_csv(out / "centres.csv")["name"].str.match("West End|Middle|'=East End").all()
    assert (pd.read_csv(out / "people.csv")["references"] == 100).all()
    assert (used["stays"]["silence_m"], used["stays"]["phone_rules"], used["places"]["grouping"]) == (
        100,
        False,
        "infomap",
    )
    assert (
        open_project(tmp_path / "a.mobilens").document.mobilicities.describe()
        == "rank 8; as published; study area: everything"
    )
    out, used = run("mobilicities", "--zones", zones, "--area", zones, "--rank", 2, "--weighting", "paper")
    assert pd.read_csv(out / "mobilicity_summary.csv")["where"].str.contains("End|Middle").all()
    assert (used["study_area"], used["matrix_params"]["weighting"]) == ("zones", "paper")


def test_the_switch_goes_both_ways_and_leaves_other_settings():
    document = Document().set(FactorParams, rank=3).set(Filters, first_days=4).set(TripParams, hop_km=2.5)
    published = document.as_published()
    assert published.centres.is_published and not document.centres.is_published
    assert published.mobilicities.describe() == "rank 3; as published; study area: everything"
    assert published.in_area(AreaParams()).centres.is_published
    assert published.as_published().as_published(False).content == document.content
