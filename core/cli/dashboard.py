"""Activity centres and mobilicities from location data. With no command, opens the dashboard."""

import argparse
import runpy
from pathlib import Path


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--port", type=int, metavar="N", help="the dashboard's port (default: 8501 or the next free)"
    )
    parser.add_argument("--no-browser", action="store_true", help="do not open a browser window")
    parser.add_argument(
        "--config",
        type=Path,
        metavar="FILE",
        help="Streamlit settings that overrule Mobilens' own, as for a team",
    )


def run(arguments: argparse.Namespace) -> None:
    """The dashboard is a program of its own, which the core does not import."""
    server = runpy.run_module("mobilens.pages.parts.session.server")
    server["serve"](arguments.port, arguments.config, open_browser=not arguments.no_browser)
