"""`python -m sample_data` writes the sample files again."""

from pathlib import Path

import pandas as pd

from . import LAYERS, SAMPLES, STREETS, simulate_city, simulate_gps, simulate_log
from .streets import simulate_streets


def write_records(records: pd.DataFrame, path: Path) -> None:
    """Whole seconds since 1970, stored as differences, take a third of the room of timestamps."""
    records.assign(time=records["time"].dt.as_unit("s").astype("int64")).to_parquet(
        path,
        compression="zstd",
        compression_level=15,
        use_dictionary=["person", "tower"],
        column_encoding={"time": "DELTA_BINARY_PACKED"},
    )


city = simulate_city()
traces = simulate_gps(city, faults=True)
write_records(simulate_log(city, faults=True).events, SAMPLES["towers"].files[0])
write_records(traces.fixes, SAMPLES["gps"].files[0])
city.towers.to_csv(SAMPLES["towers"].towers, index=False)
traces.attributes.to_csv(SAMPLES["gps"].attributes, index=False)
for name, layer in city.layers().items():
    layer.to_file(LAYERS[name], coordinate_precision=5)
simulate_streets(city, traces.centres).to_parquet(STREETS, compression="zstd", compression_level=15)
