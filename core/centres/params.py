"""Settings for finding centres."""

from dataclasses import dataclass, field

from ..errors import MobilensError
from ..params import Groups, Params, seed_setting, setting
from ..stays import Filters, PlaceParams, StayParams

MOST_K = 12


@dataclass(frozen=True, kw_only=True)
class CentreParams(Params):
    """How centres are fitted, and their number chosen.

    Example:
        >>> CentreParams(trim=0.8, k_max=4).changes()
        ['trimming t: 0.8', 'most centres: 4']
    """

    trim: float = setting(
        0.9,
        "Trimming t",
        "A centre is the mean of the nearest share t of its time, so rare far places do not drag "
        "it. 1 is plain k-means.",
        low=0.5,
        high=1,
        step=0.01,
    )
    k_min: int = setting(1, "Fewest centres", "The lower bound on k.", low=1, high=MOST_K)
    k_max: int = setting(6, "Most centres", "The upper bound on k.", low=1, high=MOST_K)
    keep_far_trips: bool = setting(
        False,
        "Keep far trips",
        "One holiday can hide every centre at home, so only a person's main region is fitted unless this "
        "is on.",
        published=True,
    )
    far_km: int = setting(
        100, "A region reaches (km)", "Measured from its busiest spot.", low=5, high=5000, step=5
    )
    far_share: float = setting(
        1.0,
        "Set other regions aside under",
        "If together they hold this share or more, all are fitted as one. At 1 they never are.",
        low=0,
        high=1,
        step=0.01,
    )
    home_from: str = setting(
        "nights",
        "Home is known by",
        "`nights` is where the person is from 22:00 to 06:00; with no times, it is the heaviest place. "
        "`mixed` takes its position from weight and calls the centre with most nights home.",
        choices=("nights", "weight", "mixed"),
        published="weight",
    )
    count_thin: bool = setting(
        False,
        "Count people with too little data",
        "They always have a result of their own, but are left out of shares and groups unless this is on.",
        published=True,
    )
    full_references: bool = setting(
        False,
        "All 100 references",
        "Fit each of them from 50 random starts. It is far slower, and changes k* only in close calls.",
        published=True,
    )
    seed: int = seed_setting()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.k_min > self.k_max:
            raise MobilensError(
                f"The lower bound on k ({self.k_min}) is above the upper bound ({self.k_max})."
            )


@dataclass(frozen=True, kw_only=True)
class Settings(Groups):
    """Everything that a person's centres depend on, besides their data.

    Args:
        stays: How fixes become stays.
        places: How stays become weighted places.
        filters: Which records and people count.
        centres: The trimming t, the bounds on k and the rule for far trips.

    Example:
        >>> Settings(centres=CentreParams(trim=0.8)).describe()
        't = 0.8, k from 1 to 6'
    """

    stays: StayParams = field(default_factory=StayParams)
    places: PlaceParams = field(default_factory=PlaceParams)
    filters: Filters = field(default_factory=Filters)
    centres: CentreParams = field(default_factory=CentreParams)

    def describe(self) -> str:
        """t, the bounds on k, and whatever else is not at its default."""
        head = f"t = {self.centres.trim:g}, k from {self.centres.k_min} to {self.centres.k_max}"
        return "; ".join([head, *self.changes(but=("trim", "k_min", "k_max"))])
