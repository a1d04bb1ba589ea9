"""The checked table that every analysis starts from."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, TypeVar

import numpy as np
import pandas as pd

from ..compute.parallel import Progress, unwatched
from ..compute.recipe import Fingerprinted
from .columns import codes, person_number
from .fingerprint import fingerprint_of, roster_of
from .import_report import ImportReport

R = TypeVar("R")

Kind = Literal["fixes", "stays", "places", "check-ins", "events", "trips"]

PLACES_PER_PERSON = 100_000


class _Unchanging:
    """A field whose table goes in and out as a copy, which costs nothing until someone writes to it."""

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    def __set__(self, dataset: Any, table: pd.DataFrame | None) -> None:
        vars(dataset)[self._name] = None if table is None else table.copy(deep=False)

    def __get__(self, dataset: Any, owner: type) -> Any:
        table = None if dataset is None else vars(dataset)[self._name]
        return None if table is None else table.copy(deep=False)


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Dataset(Fingerprinted):
    """People's records of one kind, clean and sorted by person, then time. It never changes.

    `read` makes one. A large one may be on disk, and then `map` and `person` keep it out of memory.

    Attributes:
        kind: `fixes` and `check-ins` have the columns person, time, lat and lon; `stays` person, start,
            end, lat and lon; `places` person, lat, lon and weight; `events` person, time and tower.
            Fixes also have `accuracy`, in metres, if the file states any; 0 is unknown.
            `trips` have person, start, end, the origin's lat and lon, and end_lat and end_lon; end is
            start if the arrival is not known. They also have `line` if the file has any: a LineString
            in longitude and latitude as WKB, or None.
        rows: All the records, in memory. `person` is a categorical of text with sorted categories, each
            of which has rows. Times are `datetime64[us, UTC]`. A place may repeat, once for each record.
        timezone: The city's zone, which sets local days and hours.
        towers: For events, the towers in use: tower, lat, lon, and optionally name and indoor. The
            codes of the categorical `tower` in `rows` index its rows.
        name: What to call the data, usually its file's name.
        simulated: Whether figures must say that the data is not real.
        report: What reading understood, kept and dropped.

    Example:
        >>> traces = read("sample_data/simulated_gps.parquet")
        >>> traces.kind, len(traces.people)
        ('fixes', 60)
    """

    kind: Kind
    rows: pd.DataFrame = _Unchanging()
    timezone: str
    towers: pd.DataFrame | None = _Unchanging()
    name: str = "data"
    simulated: bool = False
    report: ImportReport | None = field(default=None)

    def __repr__(self) -> str:
        return f"<Dataset {self.name!r}: {self.row_count:,} {self.kind} of {len(self.people):,} people>"

    @cached_property
    def people(self) -> pd.Index:
        """Everyone's id, sorted."""
        return self.rows["person"].cat.categories

    @property
    def row_count(self) -> int:
        return len(self.rows)

    @property
    def has_lone_trips(self) -> bool:
        """Whether each trip is a person of its own, as where a file names nobody."""
        return self.kind == "trips" and self.row_count == len(self.people)

    @cached_property
    def fingerprint(self) -> str:
        """Changes with any row, tower or setting that a result could depend on."""
        return fingerprint_of(self.kind, self.timezone, self.towers, self._roster())

    def _roster(self) -> pd.DataFrame:
        return roster_of(self.rows)

    def map(self, work: Callable[["Dataset", Progress], R], progress: Progress = unwatched) -> list[R]:
        """`work` of each part. Parts are in memory, and hold different people."""
        return [work(self, progress)]

    def person(self, person: str) -> "Dataset":
        """One person, in memory."""
        number = person_number(self.people, person)
        return self.people_between(number, number + 1)

    def people_between(self, first: int, end: int) -> "Dataset":
        """The people numbered from `first` up to `end`. People are independent, so results agree."""
        rows = self.rows
        people = codes(rows["person"])
        low, high = np.array([first, end - 1], dtype=people.dtype)
        rows = rows.iloc[np.searchsorted(people, low) : np.searchsorted(people, high, "right")]
        person = pd.Categorical.from_codes(codes(rows["person"]) - low, self.people[first:end])
        return replace(self.in_memory(), rows=rows.assign(person=person).reset_index(drop=True))

    def in_memory(self) -> "Dataset":
        return self
