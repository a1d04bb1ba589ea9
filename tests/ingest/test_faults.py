"""Faults that users of other tools report, from the file to the result."""

import json

import numpy as np
import pandas as pd
import pytest

from mobilens.core.centres import fit_cohort
from mobilens.core.cli import main
from mobilens.core.errors import MobilensError
from mobilens.core.ingest import NeedsSetting, read
from mobilens.core.ingest.clean.order import sorted_rows


def fixes(minutes, lat, lon=2.35, person="a"):
    times = pd.Timestamp("2024-01-05", tz="UTC") + pd.to_timedelta(minutes, "min")
    return pd.DataFrame({"person": person, "time": times, "lat": lat, "lon": lon})


def centres(write, tmp_path, table, result):
    assert (
        main(["centres", str(write("a.csv", table.to_csv(index=False))), "--out", str(tmp_path / "out")]) == 0
    )
    return pd.read_csv(tmp_path / f"out/{result}.csv", dtype={"person": str})


def test_ids_stay_text_to_the_export(write, tmp_path):
    ids = ["007", "1234567890123456788", "1234567890123456789", "7"]
    table = pd.DataFrame({"person": ids, "lat": 48.85, "lon": 2.35, "weight": 1})
    assert centres(write, tmp_path, table, "people")["person"].tolist() == ids


def test_the_180th_meridian(write, capsys):
    path = write("a.csv", "lat,lon,weight\n-17,179.99,1\n-17,-179.99,1")
    assert fit_cohort(read(path)).people["radius_of_gyration_km"].item() == pytest.approx(1.063, abs=0.002)
    main(["inspect", str(path), "--json"])
    assert json.loads(capsys.readouterr().out)["bounds"] == pytest.approx([179.99, -17, -179.99, -17])


def test_metres_ask_for_the_crs():
    table = pd.DataFrame({"x": [500_000.0], "y": [10_000_000.0], "weight": [1]})
    with pytest.raises(NeedsSetting, match="--crs"):
        read(table)
    assert read(table, crs="EPSG:32719").rows[["lat", "lon"]].iloc[0].tolist() == pytest.approx([0, -69])


def test_swapped_columns_are_mended_when_out_of_range():
    assert "out of range" in read(fixes([0], 116.4, 39.9)).report.notes[0]
    for settings in ({}, {"swap_lat_lon": True}):
        assert read(fixes([0], 116.4, 39.9), **settings).timezone == "Asia/Shanghai"


def test_day_and_month_are_settled_by_the_whole_column_or_asked():
    table = pd.DataFrame({"time": ["03/04/2024 10:00"] * 30_000, "lat": 48.85, "lon": 2.35})
    with pytest.raises(NeedsSetting, match="03/04/2024"):
        read(table)
    assert read(table, date_order="month-first").rows["time"][0].month == 3
    for last, month in (("25/04/2024 10:00", 4), ("04/25/2024 10:00", 3)):
        table.loc[29_999, "time"] = last
        assert read(table).rows["time"][0].month == month


def test_the_files_zone_and_the_citys_are_separate():
    table = pd.DataFrame({"time": ["2024-01-05 12:00"], "lat": 48.85, "lon": 2.35})
    for settings, hour, zone in (
        ({}, 11, "Europe/Paris"),
        ({"file_timezone": "UTC"}, 12, "Europe/Paris"),
        ({"timezone": "Asia/Tokyo"}, 3, "Asia/Tokyo"),
    ):
        dataset = read(table, **settings)
        assert (dataset.rows["time"][0].hour, dataset.timezone) == (hour, zone)


@pytest.mark.parametrize("night", ["2024-10-26 22:00", "2024-03-30 22:00"])
@pytest.mark.parametrize("step", [1, -1])
def test_time_never_runs_backwards_when_the_clocks_change(night, step):
    true = pd.date_range(night, periods=30, freq="10min", tz="UTC")
    wall = true.tz_convert("Europe/Paris").tz_localize(None)
    table = pd.DataFrame({"time": wall, "lat": 48 + np.arange(30) / 100, "lon": 2.35})
    rows = read(table[::step]).rows
    assert rows["time"].tolist() == true.tolist() and rows["lat"].is_monotonic_increasing


def test_silence_is_no_stay_a_last_stay_is_kept_and_others_are_unaffected(write, tmp_path):
    silent = fixes([0, 3 * 1440], [48.85, 48.95], person="silent")
    table = pd.concat(
        [silent, fixes([0], 48.85, person="once"), fixes(range(0, 35, 5), 48.85, person="still")]
    )
    stays = centres(write, tmp_path, table, "stays")
    assert stays[["person", "end"]].to_numpy().tolist() == [["still", "2024-01-05T00:30:00Z"]]
    assert pd.read_csv(tmp_path / "out/people.csv")[["person", "k"]].to_numpy().tolist() == [["still", 1]]
    assert pd.read_csv(tmp_path / "out/left_out.csv")["person"].tolist() == ["once", "silent"]


@pytest.mark.parametrize("seed", range(3))
def test_a_dirty_file_equals_the_clean_one_with_counts_by_reason(write, seed):
    random = np.random.default_rng(seed)
    clean = fixes(
        random.permutation(300), 48.85 + random.random(300) / 1000, person=random.choice(list("abc"), 300)
    )
    leap = clean[clean["time"].dt.hour == 2][:1].assign(
        lat=10.0, time=lambda row: row["time"] + pd.Timedelta("1s")
    )
    faults = [clean[:7], clean[:2].assign(lat=0.0, lon=0.0), clean[:3].assign(lat=np.nan), leap]
    dirty = pd.concat([clean, *faults]).sample(frac=1, random_state=seed)
    dataset = read(write("a.csv", dirty.to_csv(index=False)))
    pd.testing.assert_frame_equal(dataset.rows, read(clean).rows)
    assert dataset.report.dropped == {
        "repeated row": 7,
        "no position": 3,
        "position 0, 0": 2,
        "impossible jump": 1,
    }
    assert "lat: 10.0" in dataset.report.examples["impossible jump"][0]


@pytest.mark.parametrize(
    ("lat", "kept"),
    [
        ([48, 48, 20, 20, 48], [48, 48, 48]),
        ([20, 48, 48, 48], [48, 48, 48]),
        ([48, 48, 48, 20], [48, 48, 48]),
        ([48, 48, 20, 20], [48, 48, 20, 20]),
        ([48, 48.13, 48.26, 48.39], [48, 48.13, 48.26, 48.39]),
        ([48, 48.13, 48.13, 48], [48, 48]),
        ([48, 48.03, 48], [48, 48.03, 48]),
    ],
    ids=["spike", "first", "last", "lasting", "airliner", "slow jump", "fast train"],
)
def test_jumps(lat, kept):
    table = fixes(range(len(lat)), np.array(lat, float))
    assert read(table).rows["lat"].tolist() == kept
    assert read(table, jump_speed_kmh=0).rows["lat"].tolist() == lat


@pytest.mark.parametrize(
    ("columns", "kept", "reason"),
    [
        ({"valid": ["true", "false", "true"]}, [0, 2], "marked invalid"),
        ({"is_valid": [1, 1, 0]}, [0, 1], "marked invalid"),
        (
            {"manually-marked-outlier": ["", "true", ""], "algorithm-marked-outlier": ["true", "", ""]},
            [2],
            "marked as an outlier",
        ),
        (
            {"visible": ["true", "true", "false"], "algorithm-marked-outlier": ["true", "", ""]},
            [0, 1],
            "marked not visible",
        ),
    ],
)
def test_marked_rows_are_dropped_and_counted(write, columns, kept, reason):
    lat = np.array([48, 48.001, 48.002])
    dataset = read(write("a.csv", fixes(range(3), lat).assign(**columns).to_csv(index=False)))
    assert (dataset.rows["lat"].tolist(), dataset.report.dropped) == (
        lat[kept].tolist(),
        {reason: 3 - len(kept)},
    )


def test_accuracy_is_kept_where_only_one_file_states_it():
    stated, bare = fixes([0], [48.0]).assign(accuracy=35), fixes([1], [48.0])
    assert read(stated, bare).rows["accuracy"].tolist() == [35, 0]


def test_the_accuracy_rule_is_adjustable():
    table = fixes([0, 1, 2], 48.85).assign(accuracy=[100, 101, np.nan])
    assert [len(read(table, max_accuracy_m=limit).rows) for limit in (100, 50, 0)] == [2, 1, 3]


def test_inspect_gives_the_match_rate_and_the_most_frequent_missing_towers(write, capsys):
    log = fixes(range(10), 0)[["person", "time"]].assign(tower=list("1111112333"))
    command = [
        "inspect",
        str(write("log.csv", log.to_csv())),
        "--towers",
        str(write("t.csv", "id,lat,lon\n1,48,2")),
    ]
    assert main(command) == 0
    assert "60.0% of events matched a tower. Most often missing: 3 (3), 2 (1)." in capsys.readouterr().out
    main([*command, "--json"])
    facts = json.loads(capsys.readouterr().out)
    expected = {"kind": "events", "rows_read": 10, "rows_kept": 6, "people": 1, "bounds": [2, 48, 2, 48]}
    assert (
        facts.items()
        >= (expected | {"first": "2024-01-05T00:00:00Z", "last": "2024-01-05T00:05:00Z"}).items()
    )
    assert facts["coverage"][0]["days"] == 1


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        ("time,lat,lon\n", "no rows"),
        ("time,lat,lon\nsoon,1,2", "no readable time.*soon"),
        ("time,lat,lon\n2024-01-05,0,0", "position 0, 0"),
        ("start,end,lat,lon\n2024-01-05,2024-01-04,1,2", "does not end after"),
    ],
)
def test_no_usable_row_names_the_cause(write, text, cause):
    with pytest.raises(MobilensError, match=cause):
        read(write("a.csv", text))


@pytest.mark.parametrize("span", [5, 2**40, 2**61])
def test_the_packed_sort_equals_a_plain_one(span):
    random = np.random.default_rng(span)
    table = pd.DataFrame(random.integers(0, [40, span, 2], (3000, 3))).sample(
        4000, replace=True, random_state=0
    )
    person, time, other = table.to_numpy().T
    order, repeats = sorted_rows(person, time, [other])
    assert (
        table.iloc[order].to_numpy().tolist()
        == table.drop_duplicates().sort_values([0, 1, 2]).to_numpy().tolist()
    )
    assert len(repeats) == table.duplicated().sum()
