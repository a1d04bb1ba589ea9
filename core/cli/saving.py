"""`--save`, for the commands that compute."""

import argparse
from pathlib import Path
from typing import Any


def _project_path(text: str) -> Path:
    """The ending is required so that a slip cannot overwrite an input."""
    return Path(text if text.endswith(".mobilens") else f"{text}.mobilens")


def add_save(parser: argparse.ArgumentParser) -> None:
    parser.add_argument(
        "--save", type=_project_path, metavar="PROJECT", help="also write a .mobilens file for the dashboard"
    )


def save_if_asked(arguments: argparse.Namespace, **parts: Any) -> None:
    """`parts` are the fields of the `Project`."""
    if arguments.save:
        from ..workshop.archive import save_project
        from ..workshop.project import Project

        save_project(Project(**parts), arguments.save)
        print(f"Saved {arguments.save}, which holds individual data.")
