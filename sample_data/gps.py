"""GPS traces of people who live around one to four centres, with the truth behind them."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from .city import City
from .plane import Floats, instants, midnights, polar, position_columns

CENTRE_CHANCES = [0.4, 0.33, 0.17, 0.1]
CENTRES_APART_KM = 9.0
PLACES_EACH = 40
NOISE_KM = 0.005
HOLIDAY_CHANCE, HOLIDAY_SHARE = 0.2, (0.05, 0.35)
# Of people: those whose phone sleeps at rest, and those who take part for a few days only.
SLEEPING, THIN = 0.5, 0.12
WAKING_KM, STRAY_FIXES = (0.2, 0.9), 0.004
OCCUPATIONS = ["Retired", "Student", "Office worker", "Shift worker", "Tradesperson"]


@dataclass(frozen=True, eq=False, kw_only=True)
class Traces:
    """`fixes` (person, time, lat, lon) and `attributes` are the data; the rest is planted truth.

    `centres` has person, centre, lat, lon and share, of the time spent at places in the city.
    `people` has person, k and holiday.
    """

    fixes: pd.DataFrame
    attributes: pd.DataFrame
    centres: pd.DataFrame
    people: pd.DataFrame


def _centres(city: City, k: int, rng: np.random.Generator) -> Floats:
    while True:
        points = city.sites[rng.choice(len(city.sites), k)]
        apart = np.linalg.norm(points[:, None] - points, axis=-1)[np.triu_indices(k, 1)]
        if (apart > CENTRES_APART_KM).all():
            return points


def _visits(centres: Floats, days: int, holiday: bool, rng: np.random.Generator) -> Floats:
    """Rows of departure hour, east km, north km and centre (-1 on holiday), in order."""
    k = len(centres)
    places = centres[:, None] + rng.normal(0, rng.uniform(0.7, 1.2), (k, PLACES_EACH, 2))
    places[:, 0] = rng.normal(centres, 0.15)
    popularity = 1 / np.arange(1, PLACES_EACH + 1) ** 0.9
    length = max(round(days * rng.uniform(*HOLIDAY_SHARE)), 1) * (holiday and days >= 7)
    away = rng.integers(days - length + 1)
    resort = polar(rng.uniform(180, 420), rng.choice([1.6, 4.5]))
    visits = []
    for day in range(days):
        # Days go to the other centres in turn; with three or more, so do some nights.
        centre = 1 + day % (k - 1) if k > 1 and day % 7 != 6 else 0
        sleeps = centre if k > 2 and rng.random() < 0.3 else 0
        hours = 24 * day + np.linspace(8, 21.5, rng.integers(4, 8))
        hours += rng.uniform(-0.4, 0.4, len(hours))
        stops = places[centre, rng.choice(PLACES_EACH, len(hours) - 1, p=popularity / popularity.sum())]
        on_holiday = away <= day < away + length
        visits.append(
            (hours[0], *resort, -1) if on_holiday and day > away else (hours[0], *places[sleeps, 0], sleeps)
        )
        if on_holiday:
            visits.append((hours[-1], *rng.normal(resort, 1.5), -1))
        else:
            visits += [(hour, *stop, centre) for hour, stop in zip(hours[1:], stops, strict=True)]
    return np.array([*visits, (24 * days, *places[0, 0], 0)])


def _asleep(
    hours: Floats, arrives: Floats, leaves: Floats, km: Floats, rng: np.random.Generator
) -> np.ndarray:
    """The fixes that a phone misses if it sleeps a few minutes after arriving, and wakes on the next trip."""
    visit = np.searchsorted(arrives, hours, "right") - 1
    way = np.minimum(rng.uniform(*WAKING_KM, len(km)) / np.maximum(km, 1e-9), 1)
    wakes = np.append(leaves[:-1] + way * (arrives[1:] - leaves[:-1]), leaves[-1] - 0.1)
    return (hours > arrives[visit] + 0.15) & (hours < wakes[visit])


def _trace(
    visits: Floats, interval_s: float, faults: bool, rng: np.random.Generator
) -> tuple[Floats, Floats, Floats]:
    """The hours and positions of the fixes, and the hours spent on each visit."""
    leaves, points = visits[:, 0], visits[:, 1:3]
    km = np.linalg.norm(np.diff(points, axis=0), axis=1)
    arrives = np.append(0, leaves[:-1] + np.minimum(0.1 + km / (20 + km / 3), 0.5 * np.diff(leaves)))
    sleeps = faults and rng.random() < SLEEPING
    pace = (0.25 if sleeps else rng.choice([0.5, 1, 2])) if faults else 1
    hours = np.arange(0, leaves[-1], pace * interval_s / 3600)
    heard = ~_asleep(hours, arrives, leaves, km, rng) if sleeps else np.ones(len(hours), bool)
    for silence in rng.uniform(0, leaves[-1], int(leaves[-1] // 40)):
        heard[slice(*np.searchsorted(hours, [silence, silence + rng.lognormal(0.3, 0.8)]))] = False
    hours = hours[heard]
    moments = np.column_stack([arrives, leaves]).ravel()
    track = np.column_stack([np.interp(hours, moments, axis.repeat(2)) for axis in points.T])
    stray = rng.random(len(hours)) < STRAY_FIXES * faults
    track[stray] += rng.normal(0, 0.5, (stray.sum(), 2))
    return hours, track + NOISE_KM * rng.standard_t(5, track.shape), leaves - arrives


def _attributes(people: pd.DataFrame, rng: np.random.Generator) -> pd.DataFrame:
    """People with more centres tend to have a car, to travel for work and to be younger."""
    k = people["k"].to_numpy()
    job = np.clip(np.rint(rng.normal(0.6 + 0.7 * k, 1.1)), 0, len(OCCUPATIONS) - 1).astype(int)
    age = np.array([72, 22, 43, 39, 42])[job] + rng.normal(0, np.array([4, 2, 9, 9, 9])[job])
    return pd.DataFrame(
        {
            "person": people["person"],
            "car": np.where(rng.random(len(k)) < np.where(k > 1, 0.75, 0.25), "Has a car", "No car"),
            "occupation": np.array(OCCUPATIONS)[job],
            "age": age.clip(18, 90).astype(int),
        }
    )


def simulate_gps(
    city: City,
    people: int = 60,
    days: int = 28,
    seed: int = 0,
    *,
    interval_s: float = 240,
    faults: bool = False,
) -> Traces:
    """Traces with heavy-tailed visits, noise, silences and far holidays.

    With `faults`, as in the sample, phones log at different rates, sleep, wake late and throw stray fixes,
    and some people take part for a few days only.
    """
    ids = [f"G{number + 1:0{max(2, len(str(people)))}d}" for number in range(people)]
    traces, planted, holidays = [], [], []
    for number in range(people):
        rng = np.random.default_rng([seed, number])
        k = 2 if number == 0 else 1 + rng.choice(len(CENTRE_CHANCES), p=CENTRE_CHANCES)
        centres = _centres(city, k, rng)
        tracked = (
            min(int(rng.integers(2, 6)), days) if faults and number > 0 and rng.random() < THIN else days
        )
        visits = _visits(centres, tracked, number > 0 and rng.random() < HOLIDAY_CHANCE, rng)
        hours, track, spent = _trace(visits, interval_s, faults, rng)
        time_at = np.bincount(visits[:, 3].astype(int) + 1, spent, k + 1)
        traces.append(np.column_stack([hours, track]))
        planted.append(
            np.column_stack([np.full(k, number), np.arange(k), centres, time_at[1:] / time_at[1:].sum()])
        )
        holidays.append(time_at[0] > 0)
    rows, truth = np.vstack(traces), np.vstack(planted)
    fixes = {
        "person": pd.Categorical.from_codes(np.repeat(np.arange(people), [*map(len, traces)]), ids),
        "time": instants(np.rint(midnights(1)[0] + 3600 * rows[:, 0])),
        **position_columns(rows[:, 1:]),
    }
    owner = truth[:, 0].astype(int)
    summary = pd.DataFrame({"person": ids, "k": np.bincount(owner), "holiday": holidays})
    centre_table = {
        "person": np.array(ids)[owner],
        "centre": truth[:, 1].astype(int) + 1,
        **position_columns(truth[:, 2:4]),
        "share": truth[:, 4],
    }
    return Traces(
        fixes=pd.DataFrame(fixes),
        attributes=_attributes(summary, np.random.default_rng([seed, people, 1])),
        centres=pd.DataFrame(centre_table),
        people=summary,
    )
