"""The sample's usable rows as arrays, on which proposed readings are tested."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from ...data.dataset import Kind
from ...data.geo import Floats, Ints, distance_km
from ..clean.clashes import clashes
from ..parse.values import encoded
from ..readers.sources import Source


@dataclass(frozen=True, kw_only=True)
class Sample:
    """`rows` are positions in the source's sample. A row that is no trip ends where it starts."""

    rows: Ints
    start: Ints
    end: Ints
    lat: Floats
    lon: Floats
    end_lat: Floats
    end_lon: Floats

    def __len__(self) -> int:
        return len(self.rows)

    def groups(self, source: Source, *columns: str) -> Ints:
        """A number for each distinct value of the columns together."""
        return together(
            np.zeros(len(self), np.int64), *(encoded(source.cells(name))[0][self.rows] for name in columns)
        )

    def steps(self, groups: Ints) -> tuple[Ints, Ints]:
        """Each row that has a next in time within its group, and that next row."""
        order = np.lexsort((self.start, groups))
        same = groups[order[1:]] == groups[order[:-1]]
        return order[:-1][same], order[1:][same]

    def km(self, a: Ints, b: Ints) -> Floats:
        return distance_km(self.end_lat[a], self.end_lon[a], self.lat[b], self.lon[b])

    def stride_km(self, groups: Ints) -> float:
        """The mean step, which is long where the ways of several people are tangled."""
        km = self.km(*self.steps(groups))
        return float(km.mean()) if len(km) else np.inf

    def clashes(self, kind: Kind, groups: Ints, kmh: int) -> float:
        order = np.lexsort((self.start, groups))
        return clashes(
            kind, groups[order], self.start[order], self.end[order], self.lat[order], self.lon[order], kmh
        )

    @cached_property
    def spots(self) -> Ints:
        """A number for each square of about 200 m; for a trip, for each pair of them, either way round."""
        ends = [
            np.rint(lat * 500) * 2**20 + np.rint(lon * 500)
            for lat, lon in ((self.lat, self.lon), (self.end_lat, self.end_lon))
        ]
        return together(*(pd.factorize(each)[0] for each in np.sort(ends, axis=0)))

    def are_concurrent(self, groups: Ints, within: Ints) -> bool:
        """Whether groups go on side by side, as people do, and not one after another, as trips do."""
        spans = pd.DataFrame({"time": self.start}).groupby([within, groups])["time"].agg(["min", "max"])
        spans = spans.sort_values("min")
        reached = spans["max"].groupby(level=0).cummax().groupby(level=0).shift()
        return bool((spans["min"] < reached).sum() > reached.count() / 2)


def together(first: Ints, *others: np.ndarray) -> Ints:
    for other in others:
        first = pd.factorize(first.astype(np.int64) * (int(other.max(initial=0)) + 1) + other)[0]
    return first
