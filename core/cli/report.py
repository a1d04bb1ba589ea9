"""Write a project's HTML report."""

import argparse
from pathlib import Path

from ..errors import MobilensError
from ..workshop.tables import staging


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help="a .mobilens file")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.html")
    parser.add_argument(
        "--min-people", type=int, metavar="N", help="the smallest group shown (default: the project's)"
    )


def run(arguments: argparse.Namespace) -> None:
    from ..workshop.archive import open_project
    from ..workshop.privacy import PrivacyParams
    from ..workshop.report import report_html

    if arguments.out.resolve() == arguments.project.resolve():
        raise MobilensError("The report would overwrite the project. Choose another --out.")
    project = open_project(arguments.project)
    if arguments.min_people is not None:
        project.privacy = PrivacyParams(min_people=arguments.min_people)
    with staging(arguments.out.parent) as scratch:
        (scratch / arguments.out.name).write_text(report_html(project), encoding="utf-8")
    print(f"Wrote {arguments.out}. Groups of fewer than {project.privacy.min_people} people are left out.")
