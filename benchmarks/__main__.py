"""Time every stage beside its peer: `python -m benchmarks [--size small|medium|paper] [STAGE ...]`."""

import argparse
import importlib
import subprocess
import sys
from typing import get_args

from .harness import HEADER, Size

STAGES = ["reading", "stays", "centres", "mobilicities", "pages"]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
    parser.add_argument("stages", nargs="*", metavar="STAGE", help=f"any of: {', '.join(STAGES)}")
    parser.add_argument("--size", choices=get_args(Size), default="small")
    arguments = parser.parse_args()
    if len(arguments.stages) == 1:
        print(f"\n### {arguments.stages[0].capitalize()}\n\n{HEADER}")
        for result in importlib.import_module(f"benchmarks.{arguments.stages[0]}").run(arguments.size):
            print(result.row(), flush=True)
    else:
        for stage in arguments.stages or STAGES:  # a process each, so that none inherits another's memory
            subprocess.run([sys.executable, "-m", "benchmarks", "--size", arguments.size, stage], check=True)
