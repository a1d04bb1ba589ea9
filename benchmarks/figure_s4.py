"""Redraw the polycentric paper's Figure S4: `python -m benchmarks.figure_s4 figure_s4.png`."""

import argparse
from pathlib import Path

from mobilens.core.centres.two_clouds import k_over_grid
from mobilens.core.cli.options import progress_bar
from mobilens.core.views.centres.score_charts import synthetic_grid
from mobilens.core.views.render.picture import to_png

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", type=Path, metavar="FILE.png")
    parser.add_argument("--runs", type=int, default=25, help="samples of each case (the paper's 25)")
    arguments = parser.parse_args()
    with progress_bar("Fitting") as progress:
        grid = k_over_grid(range(1, 11), range(1, 11), (0.5, 0.6, 0.7, 0.8), arguments.runs, progress)
    arguments.out.write_bytes(
        to_png(synthetic_grid(grid), footnote=f"Simulated data; {arguments.runs} samples a cell.")
    )
