import geopandas as gpd
import numpy as np
import pandas as pd
import pytest

from mobilens.core import CentresStudy, Project
from mobilens.core.centres import CentreParams, Settings, activity_space, fit_cohort, groups
from mobilens.core.centres import cohort as cohort_module
from mobilens.core.compute import parallel
from mobilens.core.compute.parallel import THREADS
from mobilens.core.data.counting import wilson_interval
from mobilens.core.data.geo import distance_km
from mobilens.core.data.layers import ContextLayer
from mobilens.core.errors import MobilensError
from mobilens.core.ingest import read
from mobilens.core.stays import Filters, find_places
from mobilens.core.views.marks import circle
from mobilens.core.zones.centres import first_to_second, in_cells, people_by_position, share_by_home_zone
from mobilens.sample_data import simulate_city, simulate_gps
from tests.tables import ORIGIN, commuters, dataset_of


@pytest.mark.parametrize("seed", [0, 1])
def test_planted_centres_are_found(seed):
    traces = simulate_gps(simulate_city(seed), 60, 28, seed)
    found = fit_cohort(read(traces.fixes)).people.set_index("person")["k"]
    hits = []
    for person, planted in traces.centres.groupby("person"):
        lat, lon = planted["lat"].to_numpy(), planted["lon"].to_numpy()
        apart = distance_km(lat[:, None], lon[:, None], lat, lon)[np.triu_indices(len(lat), 1)]
        if np.all(apart > 5) and planted["share"].min() >= 0.1:
            hits.append(found[person] == len(planted))
    assert len(hits) >= 30
    assert np.mean(hits) >= 0.9


def test_a_person_does_not_depend_on_the_cohort_the_threads_or_the_interface(monkeypatch):
    dataset = commuters("abcde", days=9)
    together = fit_cohort(dataset, validate=True)
    monkeypatch.setattr(parallel, "THREADS", 1)
    for name, table in fit_cohort(dataset.person("d"), validate=True).tables().items():
        if "person" in table:
            pd.testing.assert_frame_equal(
                table, together.tables()[name].query("person == 'd'").reset_index(drop=True), check_exact=True
            )
    places = find_places(dataset).table.query("person == 'd'")
    gaps = activity_space(places["lat"], places["lon"], places["weight"]).gaps.gaps
    np.testing.assert_array_equal(gaps, together.scores.query("person == 'd'")["gap"])


def test_someone_with_no_stay_is_listed_and_harms_nobody():
    cohort = fit_cohort(dataset_of("fixes", person=["a", "b", "b"], time=[0, 0, 1]))
    assert cohort.left_out.to_numpy().tolist() == [["a", "no stay of 10 minutes or more"]]
    assert cohort.people[["person", "k", "radius_of_gyration_km", "cover_score"]].to_numpy().tolist() == [
        ["b", 1, 0, 1]
    ]
    assert fit_cohort(commuters("ab", days=2), Settings(filters=Filters(min_days=5))).people.empty


def test_a_study_holds_each_result_for_its_own_data_and_settings():
    study, first, second = CentresStudy(), commuters("a", days=3), commuters("bc", days=3)
    cohort = study.cohort(first)
    assert study.cohort(second).people["person"].tolist() == ["b", "c"]
    assert study.cohort(commuters("a", days=3)) is cohort
    assert study.cohort(commuters("a", days=3, seed=1)) is not cohort
    study.centres = CentreParams(trim=0.8)
    assert study.cohort(first).settings.centres.trim == 0.8


def test_an_error_from_progress_cancels_the_run_within_a_person_or_two(monkeypatch):
    fitted, space_of = [], cohort_module.space_of
    monkeypatch.setattr(cohort_module, "space_of", lambda *given: fitted.append(1) or space_of(*given))

    def cancel(done):
        if fitted:
            raise InterruptedError

    project = Project(commuters(map(str, range(300)), days=2))
    with pytest.raises(InterruptedError):
        project.centres.cohort(project.dataset, progress=cancel)
    assert len(fitted) <= THREADS
    assert (project.results.values(), project.document.cohort_run) == ([], None)


def test_cells_flows_and_zones_count_people():
    cohort = fit_cohort(commuters("abc", days=14))
    cells = in_cells(cohort.centres, 4)
    assert people_by_position(cells)["people"].tolist() == [3, 3]
    assert first_to_second(cells)["people"].tolist() == [3]
    zones = gpd.GeoDataFrame(
        {"code": ["1", "2"], "name": ["Away", "Home"]}, geometry=[circle(0, 0, 1), circle(*ORIGIN, 1)]
    )
    assert share_by_home_zone(cohort.people, ContextLayer("zones", zones))[
        ["zone", "people", "share"]
    ].to_numpy().tolist() == [["Home", 3, 1]]


def test_the_papers_table_1():
    ks = np.repeat([2, 1, 3, 1], [7388, 30558 - 7388, 3440, 17976 - 3440])
    people = pd.DataFrame({"person": np.arange(len(ks)).astype(str), "k": ks})
    attributes = people[["person"]].assign(gender=np.repeat(["male", "female"], [30558, 17976]))
    table = groups.compare_groups(groups.join_attributes(people, attributes))
    assert table["share"].round(3).tolist() == [0.191, 0.242]
    np.testing.assert_allclose(table["p_value"], 1.78e-38, rtol=0.005)


def test_intervals_and_adjustment_match_worked_values():
    np.testing.assert_allclose(wilson_interval(81, 263), [0.2553, 0.3662], atol=1e-4)  # Newcombe 1998
    np.testing.assert_allclose(
        groups.holm(pd.Series([0.01, 0.04, np.nan, 0.03, 0.005])), [0.03, 0.06, np.nan, 0.06, 0.02]
    )


def test_more_groups_get_a_suitable_test():
    assert groups.independence_test([30, 20, 10], [50, 50, 50]) == (
        "chi-squared",
        pytest.approx(np.exp(-25 / 3)),
    )
    # Three of nine all in one group of three: 3 of the 84 ways, and no table is less likely.
    assert groups.independence_test([3, 0, 0], [3, 3, 3]) == (
        "Fisher, simulated",
        pytest.approx(3 / 84, abs=0.005),
    )
    assert groups.independence_test([0, 0, 0], [3, 3, 3])[1] == 1


def test_strata_bins_and_ids_that_did_not_join():
    people = pd.DataFrame({"person": [*map(str, range(40)), "007"], "k": [*np.tile([1, 2], 20), 1]})
    attributes = pd.DataFrame(
        {"person": map(str, range(42)), "age": np.arange(42) + 18, "car": np.tile(["no", "yes"], 21)}
    )
    joined = groups.join_attributes(people, attributes)
    assert (joined.without_attributes, joined.without_result) == (["007"], ["40", "41"])
    table = groups.compare_groups(joined, within=["age"], edges={"age": (28, 52)})
    assert table["stratum"].unique().tolist() == ["under 28", "28 to under 52", "52 and over"]
    assert table["people"].tolist() == [5, 5, 12, 12, 3, 3]
    assert table["p_value"][0] == pytest.approx(2 / 252)
    assert table["p_adjusted"][0] == pytest.approx(4 / 252)
    with pytest.raises(MobilensError, match="disagree"):
        groups.join_attributes(people, pd.concat([attributes, attributes[:1].assign(age=99)]))


def test_awkward_attributes_still_make_groups():
    assert groups.binned(pd.Series(["1", "1.0", "x"])).nunique() == 3
    mostly_none = groups.binned(pd.Series([0] * 50 + list(range(1, 11))))
    assert mostly_none.value_counts(sort=False).to_dict() == {"under 1": 50, "1 and over": 10}
