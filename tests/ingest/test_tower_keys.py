"""A log finds its towers by the key that matches, whatever the columns are named; or reading asks."""

import numpy as np
import pandas as pd
import pytest

from mobilens.core.ingest import NeedsSetting, read
from tests.ingest.planted import lives, readings, same, wall


def cell_log(seed=0):
    """People walk along a line of 12 sites with 3 cells each."""
    random = np.random.default_rng(seed)
    cells = pd.DataFrame({"site": np.arange(36) // 3 + 1, "sector": np.arange(36) % 3 + 1})
    cells = cells.assign(lat=14.7 + cells["site"] / 100, lon=-17.45 + cells["site"] / 100)
    log = lives()[["person", "time"]]
    at = np.abs(np.arange(216) // 3 % 22 - 11) * 3 + random.integers(0, 3, 216)
    return log.assign(**cells.iloc[at].to_dict("list"), row=at), cells


@pytest.mark.parametrize(
    ("log_key", "table_key"),
    [
        ({"enodeb_id": "{site}", "cell_id": "{sector}"}, {"enodeb_id": "{site}", "cell_id": "{sector}"}),
        ({"enb": "{site}", "cell_id": "{sector}"}, {"ci": "{sector}", "station": "{site}"}),
        ({"lac": "{site}", "cell": "{sector}"}, {"laci": "{site}_0{sector}"}),
        ({"cgi": "{site}:{sector}"}, {"lac": "{site}", "cid": "{sector}"}),
        ({"celda": "{row}"}, {"id": "{shuffled}", "codigo": "{row}"}),
        ({"location_id": "C{row}", "tac": "3533"}, {"cell_id": "{row}", "id": "C{row}", "lac": "9"}),
        ({"caller_antenna": "{row}"}, {"tower_id": "{site}", "antenna_id": "{row}"}),
        ({"rat": "2", "bs": "{row}"}, {"code": "{row}"}),
        ({"servida_por": "K{row}"}, {"n": "{row}", "clave": "K{row}"}),
    ],
)
def test_the_tower_key_is_the_one_that_matches_and_gives_plausible_moves(log_key, table_key):
    truth, cells = cell_log()
    cells = cells.assign(row=cells.index, shuffled=np.random.default_rng(0).permutation(36))
    log, table = (
        rows[kept].assign(
            **{name: [form.format(**row) for row in rows.to_dict("records")] for name, form in key.items()}
        )
        for rows, kept, key in ((truth, ["person", "time"], log_key), (cells, ["lat", "lon"], table_key))
    )
    dataset = read(log, towers=table)
    assert same(dataset, truth)
    assert (dataset.report.towers_read, dataset.report.towers_used) == (36, truth["row"].nunique())


def test_a_row_number_does_not_stand_in_for_a_key_of_the_same_name_unasked():
    truth, cells = cell_log()
    with pytest.raises(NeedsSetting, match="by chance"):
        read(
            truth[["person", "time"]].assign(cell_id=truth["row"]),
            towers=cells[["lat", "lon"]].assign(FID=cells.index, cell_id=cells.index + 700),
        )


def test_two_keys_that_fit_alike_are_asked_about():
    truth, cells = cell_log()
    table = cells[["lat", "lon"]].assign(id=cells.index[::-1], codigo=cells.index)
    found = readings(truth[["person", "time"]].assign(celda=truth["row"]), towers=table)
    assert sorted(same(each, truth) for each in found) == [False, True]


def test_logs_and_tower_tables_with_no_header_or_in_one_workbook(write, tmp_path):
    truth, cells = cell_log()
    log, table = truth[["person", "time", "row"]], cells[["lon", "lat"]]
    bare = write("log.tsv", log.to_csv(index=False, header=False, sep="\t"))
    assert same(read(bare, write("towers.tsv", table.round(2).to_csv(header=False, sep="\t"))), truth)
    with pd.ExcelWriter(book := tmp_path / "a.xlsx", engine="xlsxwriter") as writer:
        log.assign(time=wall(log, "UTC")).rename(columns={"row": "cell"}).to_excel(
            writer, sheet_name="log", index=False
        )
        table.rename_axis("cell").to_excel(writer, sheet_name="cells")
    for settings in ({}, {"layer": "log"}, {"tower_layer": "cells"}):
        assert same(read(book, **settings), truth)


def test_opencellid_with_no_header(write):
    truth, cells = cell_log()
    lines = [
        f"GSM,608,1,{c.site},{c.sector},0,{c.lon:.2f},{c.lat:.2f},1000,3,1,1459692342,1488328617,0"
        for c in cells.itertuples()
    ]
    log = truth[["person", "time"]].assign(lac=truth["site"], cell_id=truth["sector"])
    assert same(read(log, towers=write("608.csv", "\n".join(lines))), truth)
