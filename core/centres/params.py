"""Settings for finding centres."""

from dataclasses import dataclass, field

from ..errors import MobilensError
from ..params import Params, seed_setting, setting
from ..stays import Filters, PlaceParams, StayParams

MOST_K = 12


@dataclass(frozen=True, kw_only=True)
class CentreParams(Params):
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
        "One holiday can hide every centre at home, so rare far trips are set aside unless this is on.",
    )
    far_km: int = setting(
        100,
        "A trip is far beyond (km)",
        "Measured from the person's heaviest place.",
        low=5,
        high=5000,
        step=5,
    )
    far_share: float = setting(
        0.1,
        "Far trips are rare under",
        "Far places are set aside only if together they hold less than this share.",
        low=0,
        high=0.5,
        step=0.01,
    )
    seed: int = seed_setting()

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.k_min > self.k_max:
            raise MobilensError(
                f"The lower bound on k ({self.k_min}) is above the upper bound ({self.k_max})."
            )


@dataclass(frozen=True, kw_only=True)
class Settings:
    """Everything that a person's centres depend on, besides their data."""

    stays: StayParams = field(default_factory=StayParams)
    places: PlaceParams = field(default_factory=PlaceParams)
    filters: Filters = field(default_factory=Filters)
    centres: CentreParams = field(default_factory=CentreParams)
