"""Activity centres and mobilicities from location data. With no command, opens the dashboard."""

import argparse
import runpy
import sys
from pathlib import Path

APP = Path(__file__).resolve().parents[2] / "app.py"


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=int, metavar="N", help="the dashboard's port (default: 8501 or the next free)"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser window")


def run(arguments: argparse.Namespace) -> None:
    sys.argv = ["streamlit", "run", str(APP), f"--server.headless={arguments.no_browser}"]
    if arguments.port:
        sys.argv.append(f"--server.port={arguments.port}")
    runpy.run_module("streamlit", run_name="__main__")
