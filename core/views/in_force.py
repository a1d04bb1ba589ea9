"""The filters that a finding rests on, in words."""

from ..centres import Settings
from ..data.area import Area
from ..mobilicities.params import MobilicitySettings, TripParams


def _dates(first: str, last: str) -> str:
    return (
        f"{first} to {last}"
        if first and last
        else f"from {first}"
        if first
        else f"until {last}"
        if last
        else ""
    )


def _of_centres(settings: Settings) -> list[str]:
    filters = settings.filters
    return [
        _dates(filters.first_date, filters.last_date),
        f"each person's first {filters.first_days} days" * bool(filters.first_days),
        f"people tracked on {filters.min_days} days or more" * bool(filters.min_days),
        f"people with {filters.min_coverage:.0%} coverage or more" * bool(filters.min_coverage),
        f"stays under {filters.longest_stay_days} days" * (0 < filters.longest_stay_days < 7),
    ]


def _of_trips(settings: MobilicitySettings) -> list[str]:
    trips, period, usual = settings.trips, settings.matrix.period, TripParams()
    hours = trips.first_hour, trips.last_hour
    return [
        period * (period != "all"),
        "{:02d}:00 to {:02d}:00".format(*hours) * (hours != (usual.first_hour, usual.last_hour)),
        _dates(trips.first_date, trips.last_date),
        f"people with {trips.min_events:,} records or more" * (trips.min_events > 1),
    ]


def in_force(settings: Settings | MobilicitySettings | None, area: Area, *, min_waypoints: int = 1) -> str:
    """A sentence or two, or nothing. The area is last, so that `it` can follow."""
    others = [f"people with {min_waypoints:,} waypoints or more"] * (min_waypoints > 1)
    own = _of_centres(settings) if isinstance(settings, Settings) else _of_trips(settings) if settings else []
    only = "; ".join(filter(None, [*own, *others, area.words]))
    published = settings is not None and settings.is_published
    return f"{'Method as published. ' * published}{f'Only {only}.' * bool(only)}".strip()
