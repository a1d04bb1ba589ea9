"""Reading the whole of an OpenStreetMap extract: `python -m benchmarks.streets FILE`."""

import sys
from pathlib import Path

from benchmarks.harness import timed
from mobilens.core.ground.osm import read_extract


def main(path: Path) -> None:
    extracts = []
    timing = timed(lambda: extracts.append(read_extract(path, (-180, -90, 180, 90))))
    features = extracts[0].streets.features
    print(
        f"{path.stat().st_size / 1e6:,.0f} MB: {timing.seconds:.1f} s, {timing.cpu_seconds:.1f} s of CPU, "
        f"{timing.peak_mb:,.0f} MB at the peak; {len(features):,} features "
        f"of {features.count_coordinates().sum():,} vertices"
    )


if __name__ == "__main__":
    main(Path(sys.argv[1]))
