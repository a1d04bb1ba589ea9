"""CSV, byte for byte."""

import errno
from codecs import BOM_UTF8
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from mobilens.core.workshop import tables
from mobilens.core.workshop.tables import write_csv

TABLE = pd.DataFrame(
    {
        "person": pd.Categorical(["Ñuñoa", 'a "b", c', None]),
        "note, long": ["two\nlines", "=1", None],
        "at": pd.to_datetime(["2024-01-01 09:00:00.9+01:00", "1969-12-31 23:59:59.5+00:00", None], utc=True),
        "km": [-1.0, 0.1 + 0.2, np.nan],
        "weight": np.array([0.1, 1e-7, 2], np.float32),
        "k": [1, -2, 3],
        "inside": [True, False, True],
        "nothing": None,
    }
)
HEADER = 'person,"note, long",at,km,weight,k,inside,nothing\n'
ROWS = """Ñuñoa,"two
lines",2024-01-01T08:00:00Z,-1.0,0.1,1,true,
"a ""b"", c",'=1,1969-12-31T23:59:59Z,0.30000000000000004,1e-7,-2,false,
,,,,2.0,3,true,
"""


@pytest.mark.parametrize(
    ("table", "text"), [(TABLE, HEADER + ROWS), (TABLE[:0], HEADER)], ids=["rows", "none"]
)
def test_values_are_written_plainly_and_only_excel_gets_a_bom(table, text, tmp_path, monkeypatch):
    monkeypatch.setattr(tables, "BATCH_ROWS", 2)
    for for_excel, mark in ((False, b""), (True, BOM_UTF8)):
        write_csv(table, path := tmp_path / "table.csv", for_excel=for_excel)
        assert path.read_bytes() == mark + text.encode()


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_is_told_by_its_number():
    with pytest.raises(OSError) as raised:
        write_csv(TABLE, Path("/dev/full"))
    assert raised.value.errno == errno.ENOSPC
