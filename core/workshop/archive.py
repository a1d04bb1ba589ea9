"""Project files: a zip of one JSON document and the Parquet tables that it names.

The document mirrors the `Project` dataclass field by field. It names no class and holds no code:
what to build comes from the type annotations alone. A new field needs a default; renaming or
reshaping one needs a new `FORMAT` and a migration.
"""

import json
import zipfile
from io import BytesIO
from pathlib import Path
from typing import IO, Any, get_origin

import cattrs
import geopandas as gpd
import numpy as np
import pandas as pd

from ..errors import MobilensError
from ..version import VERSION
from .project import Project
from .tables import staging

FORMAT = 1
DOCUMENT = "project.json"
WARNING = (
    "This Mobilens project holds individual location data. Share it only as you would the data itself.\n"
)
LARGEST_DOCUMENT = 256 * 2**20


def save_project(project: Project, path: str | Path) -> None:
    """Write the whole project; an earlier file of that name stays until the new one is complete."""
    target = Path(path)
    with staging(target.parent) as scratch, (scratch / target.name).open("wb") as file:
        write_project(project, file)


def write_project(project: Project, file: IO[bytes]) -> None:
    with zipfile.ZipFile(file, "w") as archive:
        archive.writestr("HOLDS-INDIVIDUAL-DATA.txt", WARNING)
        document = {
            "format": FORMAT,
            "mobilens": VERSION,
            "project": _Tables(archive).converter.unstructure(project),
        }
        archive.writestr(
            DOCUMENT,
            json.dumps(document, indent=1, default=lambda number: number.item()),
            zipfile.ZIP_DEFLATED,
        )


def open_project(path: str | Path) -> Project:
    name = Path(path).name
    with Path(path).open("rb") as file:
        try:
            with zipfile.ZipFile(file) as archive:
                # Parquet is compressed already, so only the document is ever deflated.
                if (
                    sum(member.file_size for member in archive.infolist())
                    > Path(path).stat().st_size + LARGEST_DOCUMENT
                ):
                    raise MobilensError(f"{name} unpacks to far more than a project does.")
                document = json.loads(archive.read(DOCUMENT))
                if document["format"] > FORMAT:
                    raise MobilensError(
                        f"{name} was saved by a newer Mobilens (file format {document['format']}; "
                        f"this one reads up to {FORMAT}). Upgrade Mobilens to open it."
                    )
                return _Tables(archive).converter.structure(document["project"], Project)
        except MobilensError:
            raise
        except Exception as error:  # zip, JSON, Parquet and cattrs each have their own
            raise MobilensError(f"{name} is damaged, or is not a Mobilens project.") from error


class _Tables:
    """Swaps frames and arrays for references to Parquet files in the archive, and back."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        self._archive = archive
        self.converter = cattrs.Converter(forbid_extra_keys=True)
        for applies, write, read in (
            (lambda kind: kind in (pd.DataFrame, gpd.GeoDataFrame), self._write_frame, self._read_frame),
            (lambda kind: np.ndarray in (kind, get_origin(kind)), self._write_array, self._read_array),
        ):
            self.converter.register_unstructure_hook_func(applies, write)
            self.converter.register_structure_hook_func(applies, read)

    def _write_frame(self, frame: pd.DataFrame) -> dict[str, Any]:
        # Parquet keeps neither the order of categories nor the unused ones, and codes depend on both.
        categories = {
            name: self._write_frame(column.cat.categories.to_frame(name="value"))
            for name, column in frame.select_dtypes("category").items()
        }
        member = f"tables/{len(self._archive.filelist)}.parquet"
        packed = BytesIO()
        # Times in order shrink to a fraction as differences, and are slow to try a dictionary on.
        as_steps = dict.fromkeys(frame.select_dtypes("datetimetz"), "DELTA_BINARY_PACKED")
        frame.to_parquet(
            packed,
            index=False,
            compression="zstd",
            column_encoding=as_steps or None,
            use_dictionary=list(categories),
        )
        self._archive.writestr(member, packed.getbuffer())
        return {"file": member, "categories": categories}

    def _read_frame(self, entry: dict[str, Any], kind: Any = pd.DataFrame) -> pd.DataFrame:
        read = gpd.read_parquet if kind is gpd.GeoDataFrame else pd.read_parquet
        frame = read(BytesIO(self._archive.read(entry["file"])))
        for name, categories in entry["categories"].items():
            values = pd.Index(self._read_frame(categories)["value"]).rename(None)
            frame[name] = frame[name].astype("category").cat.set_categories(values)
        return frame

    def _write_array(self, array: np.ndarray) -> dict[str, Any]:
        return self._write_frame(pd.DataFrame({"value": array.ravel()})) | {"shape": array.shape}

    def _read_array(self, entry: dict[str, Any], _: Any) -> np.ndarray:
        return self._read_frame(entry)["value"].to_numpy(copy=True).reshape(entry["shape"])
