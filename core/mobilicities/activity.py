"""Whether to trust the trips: the funnel, trips per person and departures (Table 1 and Figure 4)."""

import numpy as np
import pandas as pd

from ..data.clock import HOUR, wall_clock
from ..data.columns import microseconds, person_offsets
from ..data.counting import count_by
from ..data.geo import Ints
from .matrix import Matrix
from .travel import Travel

WEEKDAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
MOST_DATES, LEAST_DAILY_TRIPS = 31, 200


def trips_per_person(travel: Travel) -> Ints:
    return np.diff(person_offsets(travel.trips))


def funnel(travel: Travel, matrix: Matrix) -> pd.DataFrame:
    """Stage and people, from the log to the matrix."""
    enough = travel.people["events_used"] >= max(travel.params.min_events, 1)
    stages = {
        f"In the {'table' if travel.is_given else 'log'}": len(travel.people),
        "Pass the filters": int(enough.sum()),
        "With trips": np.count_nonzero(trips_per_person(travel)),
        "With waypoints": len(matrix.people),
    }
    return pd.DataFrame({"stage": list(stages), "people": list(stages.values())})


def event_counts(travel: Travel, matrix: Matrix) -> dict[str, int]:
    """What became of every event: these add up to the log."""
    events, chosen = (int(travel.people[column].sum()) for column in ("events", "events_used"))
    read, within, kept = int(travel.days["events"].sum()), len(travel.waypoints), int(matrix.used.sum())
    if travel.is_given:
        return {
            "outside the hours or dates": events - chosen,
            "of people with too few trips": chosen - read,
            "wholly outside the study area": travel.trips_outside,
            "on their own line": (own := int(travel.trips["own_line"].sum())),
            "on the straight line": len(travel.trips) - own,
        }
    return {
        "outside the hours or dates" + ("" if matrix.params.indoor_stops else ", or indoors"): events
        - chosen,
        "of people with too few events": chosen - read,
        "stationary, or a trip's start or end": read - within,
        "within trips, but filtered out": within - kept,
        "waypoints in the matrix": kept,
    }


def trip_statistics(travel: Travel) -> pd.Series:
    """Trips per person, among people with any."""
    counts = trips_per_person(travel)
    words = {"std": "standard deviation", "min": "fewest", "25%": "lower quartile", "50%": "median"}
    words |= {"75%": "upper quartile", "max": "most", "mean": "Mean"}
    return pd.Series(counts[counts > 0]).describe().drop("count").dropna().rename(words)


def departures(travel: Travel) -> pd.DataFrame:
    """Day, weekend, hour, trips and people, by the half hour. A long or thin log is pooled by weekday."""
    day, half_hour = np.divmod(
        wall_clock(microseconds(travel.trips["start"]), travel.timezone) // (HOUR // 2), 48
    )
    which, days = pd.factorize(day, sort=True)
    if len(days) > MOST_DATES or len(day) < LEAST_DAILY_TRIPS * len(days):
        which, weekday, names = (day + 3) % 7, np.arange(7), list(WEEKDAYS)
    else:
        weekday, names = (days + 3) % 7, list(pd.to_datetime(days, unit="D").strftime("%a %d %b %Y"))
    trips, people = count_by(travel.trips["person"], 48 * which + half_hour, 48 * len(names))
    table = pd.DataFrame(
        {
            "day": np.repeat(names, 48),
            "weekend": np.repeat(weekday >= 5, 48),
            "hour": np.tile(np.arange(48) / 2, len(names)),
            "trips": trips,
            "people": people,
        }
    )
    return table[table["hour"].between(travel.params.first_hour, travel.params.last_hour - 0.5)]
