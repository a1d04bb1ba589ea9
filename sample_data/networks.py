"""The invented geography, and the ways of travelling through it that the log plants."""

from dataclasses import dataclass

import numpy as np

from .plane import Floats, length_km, polar, resample, smooth

ROUTE_POINTS = 48
ROUTES = 500
STATION_SPACING_KM = 1.25
UNDERGROUND_KM = 9.0  # the metro surfaces beyond this distance from the centre

# Every line passes through the origin, where riders change.
METRO = {
    "Line 1": [(-11, -0.5), (-7, -1.6), (-2, -0.4), (0, 0), (2, 0.4), (5, 2.6), (9.5, 3.6)],
    "Line 2": [(-2.4, 10.5), (-0.4, 6), (0, 2), (0, 0), (0, -2), (-1.2, -6), (-0.4, -11.5)],
    "Line 3": [(-7, 6), (-3.6, 4.2), (-1.4, 1.4), (0, 0), (1.4, -1.4), (5, -4), (6.6, -10.5)],
}
HIGHWAYS = {
    "River Highway": [(-13.5, 4.2), (-8, 2.6), (-3, 5.6), (2, 4.6), (6, 7.6), (13, 9.8)],
    "South Highway": [(-12, -11.5), (-8, -11), (-3, -8.6), (3, -8.2), (8, -4.6), (9.8, 1.4)],
    "Coast Road": [(-3, 5.2), (-4.4, 0), (-6, -5), (-13, -9)],
    "North Road": [(2, 4.9), (2.4, 9), (0.6, 15.5)],
}
# Name: the hub that local trips pass, and the share of people who mostly travel there.
QUARTERS = {
    "North": ((-1.2, 10.2), 0.09),
    "East": ((9.0, 4.6), 0.12),
    "South-east": ((7.2, -11.0), 0.1),
    "South-west": ((-5.6, -10.0), 0.09),
    "West": ((-10.2, -1.6), 0.11),
}


@dataclass(frozen=True, eq=False, kw_only=True)
class Pattern:
    """One planted mobilicity. `routes` is routes × points × (east km, north km, underground)."""

    name: str
    share: float
    speed_kmh: float
    departure_hour: float
    local: bool
    routes: Floats


def edge_km(angle: Floats) -> Floats:
    """How far the built-up area reaches in each direction."""
    lobes = 1.5 * np.cos(5 * angle - 2.6) + 1.0 * np.cos(2 * angle - 2.4) + 0.45 * np.cos(9 * angle + 1)
    return 15.8 + lobes - 0.9 * np.sin(angle) + 0.2 * np.cos(17 * angle)


def stations(corners: list[tuple[float, float]]) -> Floats:
    """A line's stations in order, with one at the origin."""
    middle = corners.index((0, 0))
    arms = [smooth(corners[: middle + 1]), smooth(corners[middle:])]
    inward, outward = (resample(arm, round(float(length_km(arm)) / STATION_SPACING_KM) + 1) for arm in arms)
    return np.vstack([inward, outward[1:]])


def _route(points: Floats, underground: Floats | float = 0.0) -> Floats:
    return resample(np.column_stack([points, np.broadcast_to(underground, len(points))]), ROUTE_POINTS)


def _through_hub(hub: tuple[float, float], rng: np.random.Generator) -> Floats:
    angle = rng.uniform(0, 2 * np.pi)
    home, goal = hub + polar(rng.uniform(2.4, 5.4, 2), angle + np.array([0, rng.normal(np.pi, 0.6)]))
    return _route(smooth([home, rng.normal(hub, 1.1), goal]))


def _along(road: Floats, rng: np.random.Generator) -> Floats:
    points = resample(road, 100)[rng.integers(0, 28) : rng.integers(72, 101)][:: rng.choice([-1, 1])]
    return _route(np.vstack([rng.normal(points[0], 0.5), points, rng.normal(points[-1], 0.5)]))


def _by_metro(arms: list[Floats], rng: np.random.Generator) -> Floats:
    first, second = (arms[each] for each in rng.choice(len(arms), 2, replace=False))
    ride = np.vstack([first[rng.integers(4, len(first)) :: -1], second[1 : rng.integers(4, len(second)) + 1]])
    below = np.linalg.norm(ride, axis=1) < UNDERGROUND_KM
    walks = rng.normal(ride[[0, -1]], 0.4)
    return _route(np.vstack([walks[0], ride, walks[1]]), np.pad(below, 1).astype(float))


def metropolis_patterns(rng: np.random.Generator) -> list[Pattern]:
    """Five districts, two highways that bridge them, and the metro."""
    arms = []
    for corners in METRO.values():
        line = stations(corners)
        middle = np.linalg.norm(line, axis=1).argmin()
        arms += [line[middle::-1], line[middle:]]
    patterns = []
    for name, (hub, share) in QUARTERS.items():
        routes = np.array([_through_hub(hub, rng) for _ in range(ROUTES)])
        patterns.append(
            Pattern(name=name, share=share, speed_kmh=13, departure_hour=8.5, local=True, routes=routes)
        )
    for name, hour in [("River Highway", 8.9), ("South Highway", 7.5)]:
        road = smooth(HIGHWAYS[name])
        routes = np.array([_along(road, rng) for _ in range(ROUTES)])
        patterns.append(
            Pattern(name=name, share=0.16, speed_kmh=27, departure_hour=hour, local=False, routes=routes)
        )
    routes = np.array([_by_metro(arms, rng) for _ in range(ROUTES)])
    metro = Pattern(name="Metro", share=0.17, speed_kmh=22, departure_hour=7.7, local=False, routes=routes)
    return [*patterns, metro]


def corridor_roads(count: int, rng: np.random.Generator) -> dict[str, Floats]:
    """Bent spokes that never meet."""
    angles = (
        rng.uniform(0, 2 * np.pi) + 2 * np.pi * (np.arange(count) + rng.uniform(-0.1, 0.1, count)) / count
    )
    bends = rng.uniform(-0.8, 0.8, (count, 3)) / count
    return {
        f"Corridor {number + 1}": smooth(polar(np.array([4, 10, 16]), angle + bends[number]))
        for number, angle in enumerate(angles)
    }


def corridor_patterns(roads: dict[str, Floats], rng: np.random.Generator) -> list[Pattern]:
    return [
        Pattern(
            name=name,
            share=rng.uniform(0.75, 1.25) / len(roads),
            speed_kmh=rng.uniform(14, 24),
            departure_hour=8.2,
            local=True,
            routes=np.array([_along(road, rng) for _ in range(ROUTES // 5)]),
        )
        for name, road in roads.items()
    ]
