import geopandas as gpd
import numpy as np
import pandas as pd
import pytest
import shapely

from mobilens.core.data.geo import distance_km
from mobilens.core.ground.streets import AREAS, LINES, PLACES
from mobilens.sample_data import (
    FOLDER,
    SAMPLES,
    STREETS,
    simulate_city,
    simulate_gps,
    simulate_log,
    simulate_log_chunks,
)
from mobilens.sample_data.plane import CENTRE_LAT, CENTRE_LON, TIMEZONE
from mobilens.sample_data.streets import simulate_streets


@pytest.fixture(scope="module")
def city():
    return simulate_city()


@pytest.fixture(scope="module")
def traces(city):
    return simulate_gps(city, faults=True)


def test_the_samples_are_small_and_labelled_as_simulated():
    assert sum(path.stat().st_size for path in FOLDER.glob("*.*")) < 10_000_000
    for sample in SAMPLES.values():
        assert "Simulated" in sample.title
        for path in sample.layers.values():
            assert set(gpd.read_file(path)["source"]) == {"simulated"}


def test_the_files_are_what_the_generator_makes(city, traces):
    towers = pd.read_csv(SAMPLES["towers"].towers)
    np.testing.assert_allclose(towers[["lat", "lon"]], city.towers[["lat", "lon"]], atol=2e-5, rtol=0)
    made, stored = simulate_log(city, faults=True).events, pd.read_parquet(SAMPLES["towers"].files[0])
    assert (made["tower"].to_numpy() == stored["tower"].to_numpy()).mean() > 0.999
    made, stored = traces.fixes, pd.read_parquet(SAMPLES["gps"].files[0])
    np.testing.assert_allclose(made["lat"], stored["lat"], atol=2e-5, rtol=0)


def test_the_seed_decides_everything(city):
    first, again, other = (simulate_log(city, 30, 2, seed).events for seed in (1, 1, 2))
    assert first.equals(again)
    assert not first.equals(other)


def test_towers_thin_out_from_the_centre(city):
    km = distance_km(city.towers["lat"], city.towers["lon"], CENTRE_LAT, CENTRE_LON)
    density = np.histogram(km, [0, 4, 8, 12, 16])[0] / np.diff(np.square([0, 4, 8, 12, 16]))
    assert (np.diff(density) < 0).all()


def test_events_follow_billing_cycles_and_moving_ones_fall_in_trips(city):
    log = simulate_log(city, 100, 7)
    gaps = log.events.groupby("person")["time"].diff().dt.total_seconds() / 60
    assert gaps.min() > 0
    assert gaps.groupby(log.events["person"]).median().between(14, 31.5).all()
    assert log.events["time"].dt.tz_convert(TIMEZONE).dt.hour.min() == 6
    events = log.events.assign(moving=log.moving).sort_values("time")
    joined = pd.merge_asof(
        events, log.trips.sort_values("start"), left_on="time", right_on="start", by="person"
    )
    assert ((joined["time"] < joined["end"]) == joined["moving"]).mean() > 0.999
    assert log.profiles.sum() == log.moving.sum()


def test_chunks_hold_different_people_at_the_papers_rate(city):
    chunks = list(simulate_log_chunks(city, 1600, 15))
    people = pd.concat(chunk.people for chunk in chunks)["person"]
    assert len(chunks) > 1
    assert people.is_unique and len(people) == 1600
    assert sum(len(chunk.events) for chunk in chunks) / 1600 == pytest.approx(80e6 / 124_000, rel=0.05)


def test_planted_centres_hold_their_share_of_the_fixes(city):
    traces = simulate_gps(city, 30)
    assert set(traces.people["k"]) == {1, 2, 3, 4}
    for person in traces.people.loc[~traces.people["holiday"], "person"]:
        fixes, centres = (table[table["person"] == person] for table in (traces.fixes, traces.centres))
        km = distance_km(fixes[["lat"]], fixes[["lon"]], centres["lat"], centres["lon"])
        np.testing.assert_allclose(np.bincount(km.argmin(axis=1)) / len(fixes), centres["share"], atol=0.06)


@pytest.fixture(scope="module")
def streets():
    return gpd.read_parquet(STREETS)


def test_the_street_file_is_what_the_generator_makes_in_the_shape_that_a_project_keeps(city, traces, streets):
    made = simulate_streets(city, traces.centres)
    lengths = [
        pd.Series(shapely.length(each.geometry)).groupby(each["kind"]).sum() for each in (made, streets)
    ]
    pd.testing.assert_series_equal(*lengths, rtol=1e-3)
    assert STREETS.stat().st_size < 400_000
    assert streets.crs == 4326 and streets.is_valid.all()
    for shape, kinds in {"Polygon": AREAS, "LineString": LINES, "Point": PLACES}.items():
        assert streets["kind"].isin(kinds).equals(streets.geom_type == shape)
    assert (streets["name"] != "").equals(streets["kind"].isin(PLACES))


def test_the_streets_agree_with_the_rest_of_the_city(city, traces, streets):
    of = {kind: shapely.GeometryCollection([*rows.geometry]) for kind, rows in streets.groupby("kind")}
    layers, water = city.layers(), shapely.union_all(of["water"])
    assert of["motorway"].buffer(1e-4).covers(layers["Highways"].union_all())
    assert shapely.distance(of["main road"], layers["Metro stations"].geometry).max() < 1e-4
    wet = streets["kind"][streets.index[streets.sindex.query(water, "intersects")]].value_counts()
    assert wet["main road"] >= 8 and not {"lane", "street"} & set(wet.index)
    assert shapely.contains_xy(water, traces.centres["lon"], traces.centres["lat"]).sum() <= 1
