"""An origin and a destination on one row, however they are given."""

import numpy as np
import pandas as pd
import pytest
import shapely

from mobilens.core.ingest import NeedsSetting, read

STOPS = pd.DataFrame(
    {"stop_id": list("ABCDEF"), "stop_lat": 52.5 + np.arange(6) / 50, "stop_lon": 13.4 + np.arange(6) / 80}
)
CARD = np.arange(24) // 8
ORIGIN, DESTINATION = (STOPS.iloc[2 * CARD + (np.arange(24) + turn) % 2].reset_index() for turn in (0, 1))
START = pd.Timestamp("2024-05-13 06:00", tz="UTC") + pd.to_timedelta(np.arange(24) % 8 * 12, "h")
END = START + pd.Timedelta("30min")
ENDS = np.column_stack([each[axis] for each in (ORIGIN, DESTINATION) for axis in ("stop_lat", "stop_lon")])
PAIRS = ENDS.reshape(-1, 2, 2)[:, :, ::-1]
LINES = shapely.linestrings(np.insert(PAIRS, 1, [13.5, 52.4], axis=1))


def ends(*names):
    return dict(zip(names, ENDS.T, strict=True))


WHERE = {
    "bikes": ends(
        *(f"{side} station {axis}" for side in ("start", "end") for axis in ("latitude", "longitude"))
    ),
    "taxis": ends("pickup_latitude", "pickup_longitude", "dropoff_latitude", "dropoff_longitude"),
    "survey": ends("o_lat", "o_lon", "d_lat", "d_lon"),
    "numbered": ends("lat1", "lng1", "lat2", "lng2"),
    "two points": {
        "origin": shapely.to_wkt(shapely.points(PAIRS[:, 0])),
        "destination": shapely.to_wkt(shapely.points(PAIRS[:, 1])),
    },
    "a pair": {"geom": shapely.to_wkt(shapely.multipoints(PAIRS))},
    "a line": {"geometry": shapely.to_wkt(LINES)},
    "a list": {"POLYLINE": [str(each.tolist()) for each in PAIRS]},
    "stops": {"boarding_stop": ORIGIN["stop_id"], "alighting_stop": DESTINATION["stop_id"]},
}
WHEN = [
    {"started_at": START, "finished_at": END},
    {"arrival_time": END, "departure_time": START},
    {"timestamp": START, "duration_min": 30},
    {"start_utc": START.tz_localize(None), "end_time": END.strftime("%H:%M")},
]


@pytest.mark.parametrize(("number", "where"), list(enumerate(WHERE)))
def test_every_layout_gives_the_same_trips(write, number, where):
    table = pd.DataFrame({"trip_id": np.arange(24), "ticket_no": CARD, **WHEN[number % 4], **WHERE[where]})
    inputs = [write("trips.csv", table.to_csv(index=False))]
    dataset = read(*inputs, *[write("stops.txt", STOPS.to_csv(index=False))] * (where == "stops"))
    rows = dataset.rows
    assert (dataset.kind, dataset.towers, rows["person"].astype(int).tolist()) == (
        "trips",
        None,
        CARD.tolist(),
    )
    assert (rows["start"].tolist(), rows["end"].tolist()) == (START.tolist(), END.tolist())
    assert np.allclose(rows[["lat", "lon", "end_lat", "end_lon"]], ENDS, rtol=0, atol=1e-6)
    assert ("line" in rows) == (where == "a line")
    if "line" in rows:
        assert shapely.equals_exact(shapely.from_wkb(rows["line"]), LINES, 1e-6).all()


def test_rides_that_name_nobody_are_a_person_each_in_any_number_of_parts():
    rides = pd.DataFrame(
        {"ride_id": np.arange(24), "vendor_id": np.arange(24) % 3 // 2, **WHEN[0], **WHERE["taxis"]}
    )
    whole = read(rides)
    assert len(whole.people) == 24 and whole.fingerprint == read(rides, parts=3).fingerprint


def test_unknown_stops_are_counted_and_a_missing_arrival_keeps_its_trip():
    table = pd.DataFrame({"user": CARD, **WHEN[0], **WHERE["stops"]})
    table.loc[0, "alighting_stop"], table.loc[1, "finished_at"] = "Z", pd.NaT
    with pytest.raises(NeedsSetting, match="table of stops"):
        read(table)
    dataset = read(table, towers=STOPS)
    assert dataset.report.dropped == {"stop not in the table of stops": 1}
    assert dataset.rows["end"][0] == dataset.rows["start"][0] == START[1]


@pytest.mark.parametrize(
    ("starts", "ends"),
    [
        ([465, 1090, 1425], [490, 1125, 1470]),
        ([745, 1810, 2345], [810, 1845, 30]),
        (["7:45", "18:10", "23:45"], ["8:10", "18:45", "24:30"]),
    ],
    ids=["minutes", "digits", "past midnight"],
)
def test_a_surveys_times_of_day(starts, ends):
    table = pd.DataFrame({"pid": 1, **WHERE["survey"]})[:3].assign(depart_time=starts, arrive_time=ends)
    rows = read(table, date="2024-05-13", timezone="UTC").rows
    assert rows["start"].dt.strftime("%d %H:%M").tolist() == ["13 07:45", "13 18:10", "13 23:45"]
    assert rows["end"].dt.strftime("%d %H:%M").tolist() == ["13 08:10", "13 18:45", "14 00:30"]


def test_one_persons_lines_give_every_part_its_column():
    shapes = np.where(CARD == 0, shapely.to_wkt(LINES), shapely.to_wkt(shapely.multipoints(PAIRS)))
    table = pd.DataFrame({"user": CARD, **WHEN[0], "geom": shapes})
    whole, split = read(table), read(table, parts=50)
    assert whole.fingerprint == split.fingerprint and split.rows["line"].notna().tolist() == list(CARD == 0)


def test_a_household_and_a_members_number_make_a_person_whatever_they_are_called():
    table = pd.DataFrame({"sampno": CARD // 2 + 70, "perno": CARD % 2 + 1, **WHEN[0], **WHERE["survey"]})
    assert read(table).people.tolist() == ["70-1", "70-2", "71-1"]


def test_steps_beside_a_fix_are_no_destination():
    fixes = pd.DataFrame(
        {"time": START, "x": ENDS[:, 1], "y": ENDS[:, 0], "dx": 0.001, "dy": 0.002, "id": CARD}
    )
    assert read(fixes, kind="auto").kind != "trips"
