"""The settings of each step. The paper gives no thresholds for trips, so those defaults are our own."""

from dataclasses import dataclass, field, replace
from datetime import date

import numpy as np
from numpy.typing import NDArray

from ..data.area import AreaParams
from ..data.clock import date_range
from ..errors import MobilensError
from ..params import Groups, Params, seed_setting, setting

MOST_RANK = 24

DETECTION = (
    "hop_km",
    "min_stop_minutes",
    "ignore",
    "max_silence_minutes",
    "min_trip_km",
    "min_trip_kmh",
    "max_trip_kmh",
    "simplify_km",
)
INDOORS = ("drop_indoor", "indoor_stops", "indoor_words", "metro_words")
"""Neither these settings nor those of detection bear on a table of trips."""

PERIODS = {
    "all": (range(24), range(7)),
    "morning": (range(11), range(7)),
    "midday": (range(11, 16), range(7)),
    "evening": (range(16, 24), range(7)),
    "weekdays": (range(24), range(5)),
    "weekends": (range(24), range(5, 7)),
}
"""The local hours and the days of the week, from Monday, of each period."""


def hours_of(period: str) -> NDArray[np.bool_]:
    """Which hours of the week, from Monday 00:00, are in a period."""
    week = np.zeros((7, 24), bool)
    week[np.ix_(*PERIODS[period][::-1])] = True
    return week.ravel()


@dataclass(frozen=True, kw_only=True)
class TripParams(Params):
    """How trips are detected in each person's day.

    Example:
        >>> TripParams(first_hour=5).changes()
        ['first hour: 5']
    """

    hop_km: float = setting(
        1.0,
        "Hop distance (km)",
        "A phone at rest hops between towers, so moves shorter than this add no distance. "
        "Where towers are far apart it grows, up to threefold.",
        low=0.0,
        high=5.0,
        step=0.1,
        published=0.0,
    )
    ignore: str = setting(
        "bounces",
        "Absences to ignore",
        "`hops` are of one event or under 3 minutes. `bounces` also takes in longer ones at a single "
        "spot, with nothing on the way there or back.",
        choices=("bounces", "hops", "nothing"),
        published="nothing",
    )
    min_stop_minutes: int = setting(
        15, "Shortest stop (minutes)", "A shorter pause does not end a trip.", low=5, high=120, step=5
    )
    max_silence_minutes: int = setting(
        90,
        "Longest silence (minutes)",
        "A move during a longer silence has no known times, so it is counted but is not a trip.",
        low=10,
        high=1440,
        step=10,
        published=1440,
    )
    min_trip_km: float = setting(
        1.5, "Shortest trip (km)", "How far apart a trip's ends must be.", low=0.0, high=10.0, step=0.1
    )
    min_trip_kmh: float = setting(
        2.0, "Lowest speed (km/h)", "A slower stretch is not travel.", low=0.5, high=20.0, step=0.5
    )
    max_trip_kmh: int = setting(
        300, "Highest speed (km/h)", "A faster trip is a fault in the log.", low=50, high=1200, step=10
    )
    simplify_km: float = setting(
        0.3,
        "Line tolerance (km)",
        "How far the simplified line may stray from the line of distance against time.",
        low=0.0,
        high=3.0,
        step=0.1,
    )
    first_hour: int = setting(6, "First hour", "The local hour at which each day begins.", low=0, high=23)
    last_hour: int = setting(24, "Last hour", "The local hour at which each day ends.", low=1, high=24)
    first_date: str = setting("", "First date", "Leave out days before this one, given as YYYY-MM-DD.")
    last_date: str = setting("", "Last date", "Leave out days after this one, given as YYYY-MM-DD.")
    min_events: int = setting(
        0,
        "Fewest records a person",
        "Leave out people with fewer events, fixes or trips in the chosen hours and dates.",
        low=0,
        high=1_000_000,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.first_hour >= self.last_hour:
            raise MobilensError("The first hour must come before the last hour.")
        date_range(self.first_date, self.last_date)

    @property
    def dates(self) -> tuple[date, date]:
        return date_range(self.first_date, self.last_date)


@dataclass(frozen=True, kw_only=True)
class GridParams(Params):
    """The cells that stand in for towers in GPS data and tables of trips.

    Example:
        >>> GridParams(cell_km=0.5).changes()
        ['cell width (km): 0.5']
    """

    grid: str = setting(
        "hexagons",
        "Grid",
        "For GPS data and trips: the cells that stand in for towers.",
        choices=("hexagons", "squares"),
    )
    cell_km: float = setting(
        0.8,
        "Cell width (km)",
        "For GPS data and trips: the distance between the centres of neighbouring cells.",
        low=0.1,
        high=5.0,
        step=0.1,
    )


@dataclass(frozen=True, kw_only=True)
class MatrixParams(Params):
    """Which waypoints enter the matrix of people and towers.

    Example:
        >>> MatrixParams(period="weekends").changes()
        ['period: weekends']
    """

    weighting: str = setting(
        "balanced",
        "Weighting",
        "`balanced` keeps those seen least from deciding the mobilicities, counts passes and not fixes, and "
        "pools towers where the log is thin. `paper` takes each person's shares as they are.",
        choices=("balanced", "paper"),
        published="paper",
    )
    drop_indoor: bool = setting(
        True,
        "Leave out indoor towers",
        "Towers that the tower table marks as indoor, or whose names hold an indoor word, are not waypoints.",
    )
    indoor_stops: bool = setting(
        True,
        "Indoor towers show stops",
        "An hour in a mall is a stop, so events at towers that are left out still help to find trips.",
        published=False,
    )
    indoor_words: str = setting(
        "", "Indoor words", "Words in the names of indoor towers, between commas: mall, hospital."
    )
    metro_words: str = setting(
        "metro, subway, underground",
        "Metro words",
        "An indoor tower with one of these words in its name is in a station, and is kept.",
    )
    min_waypoints: int = setting(
        1,
        "Fewest waypoints a person",
        "People with fewer are left out.",
        low=1,
        high=10_000,
    )
    period: str = setting(
        "all",
        "Period",
        "Use only waypoints and trips of this period. Morning ends at 11:00 and evening begins at 16:00.",
        choices=tuple(PERIODS),
    )


@dataclass(frozen=True, kw_only=True)
class FactorParams(Params):
    """How the matrix is split into mobilicities.

    Example:
        >>> FactorParams(rank=6).changes()
        ['rank: 6']
    """

    rank: int = setting(8, "Rank", "How many mobilicities to split the city into.", low=1, high=MOST_RANK)
    seed: int = seed_setting()


@dataclass(frozen=True, kw_only=True)
class MobilicitySettings(Groups):
    """Everything that the mobilicities depend on, besides the log."""

    trips: TripParams = field(default_factory=TripParams)
    grid: GridParams = field(default_factory=GridParams)
    matrix: MatrixParams = field(default_factory=MatrixParams)
    factors: FactorParams = field(default_factory=FactorParams)
    area: AreaParams = field(default_factory=AreaParams)

    def at(self, *, rank: int | None = None, period: str | None = None) -> "MobilicitySettings":
        """The same at another rank, or in another period."""
        return replace(
            self,
            matrix=replace(self.matrix, period=period or self.matrix.period),
            factors=replace(self.factors, rank=rank or self.factors.rank),
        )

    def describe(self) -> str:
        """The rank, and each setting that is not at its default."""
        return "; ".join([f"rank {self.factors.rank}", *self.changes(but=("rank",))])
