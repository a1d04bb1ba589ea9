"""Settings for stays, places and the filters on them."""

from dataclasses import dataclass
from importlib.util import find_spec

from ..data.area import AreaParams
from ..data.clock import date_range
from ..params import Params, setting


@dataclass(frozen=True, kw_only=True)
class StayParams(Params):
    """How GPS fixes become stays.

    Example:
        >>> StayParams(stay_minutes=20).changes()
        ['shortest stay (minutes): 20']
    """

    stay_radius_m: int = setting(
        30,
        "Stay radius (m)",
        "A fix this near the median of the fixes before it is part of their stay.",
        low=5,
        high=500,
        step=5,
    )
    stay_minutes: int = setting(
        10, "Shortest stay (minutes)", "A shorter stop is not a stay.", low=1, high=120
    )
    silence_m: int = setting(
        200,
        "Silence counts within (m)",
        "Loggers go quiet indoors: a silence whose two ends are this close is part of a stay. 0 "
        "turns off this and the rules for phones, which leaves Infostop's stays.",
        low=0,
        high=1000,
        step=25,
        published=0,
    )
    phone_rules: bool = setting(
        True,
        "Rules for phones",
        "Allow for stated accuracy, stray fixes, and a phone that wakes some way into the next trip.",
        published=False,
    )
    waking_km: float = setting(
        5.0,
        "A phone wakes within (km)",
        "If a silence ends this near, the stay lasted until then, less the time to come that far.",
        low=0,
        high=10,
        step=0.5,
    )
    silence_hours: int = setting(
        24, "Longest silence (hours)", "A longer one always ends a stay.", low=1, high=96
    )


@dataclass(frozen=True, kw_only=True)
class PlaceParams(Params):
    """How stays, check-ins, tower events and trips' ends become weighted places.

    Example:
        >>> PlaceParams(weigh_by="visits").changes()
        ['weigh places by: visits']
    """

    place_radius_m: int = setting(
        30, "Place radius (m)", "Stays linked by steps this short are one place.", low=15, high=500, step=5
    )
    grouping: str = setting(
        "connected",
        "Grouping",
        "`infomap` splits long chains of stays further, as the paper does; it needs the infomap extra.",
        choices=("connected", "infomap"),
        published="infomap" if find_spec("infomap") else None,
    )
    weigh_by: str = setting(
        "automatic",
        "Weigh places by",
        "`automatic` is visits for check-ins, and time for everything else.",
        choices=("automatic", "time", "visits"),
    )
    event_minutes: int = setting(
        60,
        "Longest event (minutes)",
        "A check-in or tower event lasts until the next one, but no longer than this. So does a stop by day "
        "at a trip's end that no other trip joins.",
        low=5,
        high=1440,
        step=15,
    )


@dataclass(frozen=True, kw_only=True)
class Filters(AreaParams):
    """Which records and people count towards centres. Records outside `area_wkt` are dropped.

    Example:
        >>> Filters(first_days=14).changes()
        ["each person's first (days): 14"]
    """

    longest_stay_days: int = setting(
        7,
        "Drop stays of (days) or more",
        "Such a stay is usually a phone left in a drawer. 0 keeps all.",
        low=0,
        high=60,
    )
    first_date: str = setting("", "First date", "YYYY-MM-DD, in local time.")
    last_date: str = setting("", "Last date", "YYYY-MM-DD, in local time.")
    first_days: int = setting(
        0, "Each person's first (days)", "Only this many days of each person. 0 keeps all.", low=0, high=3650
    )
    min_days: int = setting(
        0, "Fewest tracked days", "People seen on fewer days are left out.", low=0, high=3650
    )
    min_coverage: float = setting(
        0.0,
        "Least coverage",
        "People whose place is known for a smaller share of their days are left out.",
        low=0,
        high=1,
        step=0.05,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        date_range(self.first_date, self.last_date)

    @property
    def need_times(self) -> bool:
        return bool(
            self.first_date or self.last_date or self.first_days or self.min_days or self.min_coverage
        )
