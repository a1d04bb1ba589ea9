"""The tagged shapes of an OpenStreetMap extract that lie in a box, through GDAL."""

import shutil
import threading
import warnings
from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import shapely

from ..compute.parallel import Progress
from ..compute.temporary import TemporaryFolder
from ..data.geo import unwrap
from ..errors import MobilensError
from .osm_check import check_extract
from .shapes import Bounds

CONFIG = Path(__file__).with_name("osm.ini")
BATCH = 5_000
MOST_FEATURES = 3_000_000
INDEX = {"MAX_TMPFILE_SIZE": 1}
"""The MB of memory that GDAL fills on each opening, before its index of nodes goes to disk."""

_one_at_a_time = threading.Lock()

# An extract's edge cuts through areas, and GDAL remarks on each.
warnings.filterwarnings("ignore", "Non closed ring detected|organizePolygons", RuntimeWarning, __name__)


@dataclass
class OsmFile:
    """A file, while it is `opened`. Longitudes come in the range of `frame`."""

    name: str
    path: Path
    frame: Bounds
    seen: list[shapely.Point] = field(default_factory=list)
    """A few positions from all over the file, in the frame or not."""

    def stated_bounds(self) -> Bounds | None:
        """The box that the extract says it was cut to."""
        import pyogrio

        bounds = pyogrio.read_info(self.path, layer="points", **INDEX)["total_bounds"]
        if bounds is None or not 0 < bounds[2] - bounds[0] < 180:
            return None
        return self._in_range(shapely.box(*bounds)).bounds

    def read(self, layer: str, wanted: Mapping[str, Collection[str]], progress: Progress) -> pd.DataFrame:
        """The `geometry` and tags of a layer's features that have any of these values for a tag."""
        where = " OR ".join(f""""{tag}" IN ('{"', '".join(values)}')""" for tag, values in wanted.items())
        shapely.prepare(frame := shapely.box(*self.frame))
        kept: list[pd.DataFrame] = []
        for rows in self._batches(f"SELECT * FROM {layer} WHERE {where}"):
            shapes = rows["geometry"].to_numpy()
            self.seen.extend(shapely.centroid(shapely.envelope(shapes[::100])))
            kept.append(rows[shapely.intersects(frame, shapely.envelope(shapes))])
            if sum(map(len, kept)) > MOST_FEATURES:
                raise MobilensError(
                    f"{self.name} has over {MOST_FEATURES:,} streets or areas round the data, which is "
                    "the limit. Use an extract of the city alone, or a smaller study area."
                )
            progress(1 - 0.98 ** len(kept))  # GDAL does not say how far it is
        return pd.concat(kept, ignore_index=True)

    def _batches(self, sql: str) -> Iterator[pd.DataFrame]:
        """At least one, so that the columns are known."""
        from pyogrio.raw import open_arrow

        # The quick index needs ids in order, which XML from an editor or a query seldom has.
        options = {"CONFIG_FILE": str(CONFIG), "USE_CUSTOM_INDEXING": self.path.suffix == ".pbf", **INDEX}
        with open_arrow(self.path, sql=sql, batch_size=BATCH, use_pyarrow=True, **options) as (meta, reader):
            for batch in chain([reader.schema.empty_table()], reader):
                name = meta["geometry_name"]
                shapes = shapely.from_wkb(batch[name].to_numpy(zero_copy_only=False), on_invalid="fix")
                rows = batch.drop_columns(name).to_pandas().fillna("").assign(geometry=self._in_range(shapes))
                yield rows[shapely.is_geometry(shapes) & ~shapely.is_empty(shapes)]

    def _in_range(self, shapes: Any) -> Any:
        west, _, east, _ = self.frame
        if west >= -180 and east <= 180:
            return shapes
        return shapely.transform(shapes, lambda at: np.c_[unwrap(at[:, 0], (west + east) / 2), at[:, 1]])


@contextmanager
def opened(path: Path, frame: Bounds, progress: Progress) -> Iterator[OsmFile]:
    from pyogrio.errors import DataLayerError, DataSourceError

    format = check_extract(path, progress)
    with _scratch(lambda: progress(1)) as folder:
        # GDAL reads meaning into names, such as a `!` or an ending of another format.
        alias = folder / f"extract.{format}"
        try:
            alias.symlink_to(path.resolve())
        except OSError:  # Windows seldom allows links
            shutil.copyfile(path, alias)
        try:
            yield OsmFile(path.name, alias, frame)
        except (DataLayerError, DataSourceError) as error:
            raise MobilensError(f"{path.name} cannot be read as an extract. Use an .osm.pbf file.") from error


@contextmanager
def _scratch(waiting: Callable[[], None]) -> Iterator[Path]:
    """The folder for GDAL's index of nodes. That setting is the whole process's, so readers queue."""
    import pyogrio

    while not _one_at_a_time.acquire(timeout=0.2):
        waiting()
    before = pyogrio.get_gdal_config_option("CPL_TMPDIR")
    try:
        with TemporaryFolder() as folder:
            pyogrio.set_gdal_config_options({"CPL_TMPDIR": str(folder)})
            yield folder
    finally:
        pyogrio.set_gdal_config_options({"CPL_TMPDIR": before})
        _one_at_a_time.release()
