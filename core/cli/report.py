"""Write a project's HTML report."""

import argparse
from pathlib import Path

from ..errors import MobilensError
from .options import progress_bar


def add_arguments(parser: argparse.ArgumentParser) -> None:
    parser.add_argument("project", type=Path, metavar="PROJECT", help="a .mobilens file")
    parser.add_argument("--out", type=Path, required=True, metavar="FILE.html")
    parser.add_argument(
        "--min-people", type=int, metavar="N", help="the smallest group shown (default: the project's)"
    )


def run(arguments: argparse.Namespace) -> None:
    from ..workshop.destination import replacing
    from ..workshop.privacy import PrivacyParams
    from ..workshop.report import report_html
    from ..workshop.storage.archive import open_project

    out = arguments.out
    if out.is_file() and out.stat().st_size and out.suffix.lower() not in (".html", ".htm"):
        raise MobilensError(f"The report would overwrite {out}, which is no HTML file. Choose another --out.")
    with replacing(arguments.out) as staged, progress_bar("Writing the report") as progress:
        project = open_project(arguments.project)
        if arguments.min_people is not None:
            project.edit(lambda document: document.set(PrivacyParams, min_people=arguments.min_people))
        staged.write_text(report_html(project, progress), encoding="utf-8")
    least = project.document.privacy.min_people
    print(f"Wrote {arguments.out}. Groups of fewer than {least} people are left out.")
