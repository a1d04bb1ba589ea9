"""Time every stage beside its peer: `python -m benchmarks [--size small|medium|paper] [STAGE ...]`."""

import argparse
import importlib
from typing import get_args

from .harness import HEADER, Size

STAGES = [
    "reading",
    "mobilicities",
    "stays",
    "centres",
    "pages",
]

if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("stages", nargs="*", metavar="STAGE", help=f"any of: {', '.join(STAGES)}")
    parser.add_argument("--size", choices=get_args(Size), default="small")
    arguments = parser.parse_args()
    print(HEADER)
    for stage in arguments.stages or STAGES:
        for result in importlib.import_module(f"benchmarks.{stage}").run(arguments.size):
            print(result.row(), flush=True)
