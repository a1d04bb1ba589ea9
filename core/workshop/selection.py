"""What is selected on the pages. It changes what is shown, and never a result."""

from dataclasses import dataclass, field

from ..mobilicities.params import TripParams


@dataclass(frozen=True, kw_only=True)
class Selection:
    """None stands for whatever the page finds best for the data."""

    tabs: dict[str, str] = field(default_factory=dict)
    """The open tab of each page."""

    person: str | None = None
    region: int = 0
    """Of that person; the main one is 0."""
    person_layers: tuple[str, ...] | None = None
    circles_percent: int = 100
    split: str | None = None

    centre_flows: bool = True
    filter_by: str = "k"
    filter_least: float | None = None
    filter_most: float | None = None
    filter_values: tuple[str, ...] = ()
    sort_by: str = "k"
    largest_first: bool = True
    compare_by: str | None = None
    home_zones: str | None = None

    colour: int | None = None
    """The mobilicity in view, held as its colour so that the choice follows it to other ranks."""
    tower: str | None = None
    distinctive: float = 0.0
    cells: bool = False
    near_layers: tuple[str, ...] | None = None
    near_split: str | None = None
    near_m: int | None = None
    near_map: bool = False
    zone_column: str | None = None
    first_period: str = "morning"
    second_period: str = "evening"

    other_rank: int = 4
    survey_range: tuple[int, int] = (2, 12)

    trips_view: str | None = None
    flow_ends: str | None = None
    day: str | None = None
    trip_draft: TripParams | None = None
    """Detection settings that are being tried on one day."""
