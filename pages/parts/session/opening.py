"""Opening data or a project, as a job of the visitor's. Nothing changes unless all of it succeeds."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import partial

import geopandas as gpd

from mobilens.core.compute.parallel import Progress
from mobilens.core.compute.temporary import TemporaryFolder
from mobilens.core.data.layers import ContextLayer
from mobilens.core.errors import MobilensError
from mobilens.core.ground.streets import Streets
from mobilens.core.ingest import read, read_layer, read_table
from mobilens.core.workshop.document import Document
from mobilens.core.workshop.items import Attributes, new_id
from mobilens.core.workshop.project import Project
from mobilens.core.workshop.storage.archive import open_project
from mobilens.core.workshop.storage.library import Source
from mobilens.sample_data import SAMPLES

from .host import Host, Visitor
from .jobs import Job
from .workspace import Workspace


@dataclass(frozen=True)
class Attempt:
    """Files to read. A change of any guess about them is the same attempt, with another `source`."""

    source: Source
    uploads: tuple[TemporaryFolder, ...] = ()
    rereads: Workspace | None = None
    """The project whose data these files are, and whose work is kept."""
    id: str = field(default_factory=new_id)


@dataclass(eq=False)
class Opening:
    job: Job[None] = field(init=False)
    attempt: Attempt | None = None
    rows_read: int = 0


def _begin(visitor: Visitor, opening: Opening, label: str, work: Callable[[Progress], None]) -> None:
    visitor.stop_opening()
    opening.job = Job(label, work)
    visitor.opening = opening


def resume(host: Host, visitor: Visitor, id: str) -> None:
    _begin(visitor, Opening(), "Opening the project", partial(host.resume, visitor, id))


def open_sample(host: Host, visitor: Visitor, key: str) -> None:
    def work(progress: Progress) -> None:
        sample = SAMPLES[key]
        dataset = read(*sample.files, towers=sample.towers, timezone=sample.timezone)
        dataset = replace(dataset, name=sample.title, simulated=True)
        if _has_open(visitor, dataset.fingerprint):
            return
        document = Document(
            layers=tuple(ContextLayer(name, read_layer(path)) for name, path in sample.layers.items()),
            street_plans=(
                Streets("Simulated streets", "Simulated streets", gpd.read_parquet(sample.streets)),
            ),
        )
        if sample.attributes:
            document = document.put(Attributes(read_table(sample.attributes)))
        host.start(visitor, Project(dataset, document), progress=progress)

    _begin(visitor, Opening(), "Reading", work)


def open_files(host: Host, visitor: Visitor, attempt: Attempt) -> None:
    opening, source = Opening(attempt=attempt), attempt.source

    def work(progress: Progress) -> None:
        def counted(rows: int) -> None:
            opening.rows_read += rows
            progress(0)

        if any(path.suffix.lower() == ".mobilens" for path in source.paths):
            opening.attempt = None  # no reading setting could help
            if len(source.paths) > 1:
                raise MobilensError("A project holds its own data. Open it alone.")
            host.start(visitor, open_project(source.paths[0]), progress=progress)
            return
        read_from, options = source.stamped(), vars(source.params)
        if attempt.rereads and read_from.stamp != source.stamp:
            opening.attempt = None
            raise MobilensError(
                "The files have changed or moved since they were read, so this project's work may not fit "
                "them. Open them as other data."
            )
        dataset = read(
            *source.paths, towers=source.towers, parts="auto", on_rows=counted, progress=progress, **options
        )
        progress(1)
        workspace = attempt.rereads or _has_open(visitor, dataset.fingerprint)
        if workspace:
            host.reread(workspace, dataset, read_from, attempt.uploads)
        else:
            host.start(visitor, Project(dataset), read_from, attempt.uploads, progress)

    _begin(visitor, opening, "Reading", work)


def _has_open(visitor: Visitor, fingerprint: str) -> Workspace | None:
    """Data that is open already, to the last digit, goes on with its work."""
    workspace = visitor.workspace
    return workspace if workspace and workspace.project.data().fingerprint == fingerprint else None
