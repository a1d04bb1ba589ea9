"""Where each cover curve's label goes, so that none overlaps another."""

from collections.abc import Mapping

import numpy as np
import pandas as pd

from ...data.geo import Floats
from ..figure import NOBODY

AREAS = np.linspace(0, 1, 101)
LINE, LABEL_STEPS, INSET = 0.08, 22, 10
"""On the smallest chart: a label's height in T; in steps of `AREAS`, its width and half the marker's."""
MARGIN, CLEARANCE, TOGETHER = 1.07, 0.03, 0.03
"""The A of labels in the margin; in T, the room round a label, and how near ends that share one are."""


def by_marker(reached: Floats | float) -> Floats:
    """The T of the marker's label: under it, unless the axis is there."""
    return np.where(reached > 1.5 * LINE, reached - LINE, reached + LINE)


def curve_labels(covered: Mapping[int, Floats], shown: int) -> pd.DataFrame:
    """A label goes beside its curve if that runs clear somewhere, or else in the margin, led to its `end`.

    There, successive k that end together share one. No label is where the marker's can come.
    """
    rows, runs = [], list[list[int]]()
    marker = by_marker(covered[shown])
    low, high = marker - LINE / 2, marker + LINE / 2
    low[INSET], high[-1 - INSET] = (
        low[: INSET + 1].min(),
        high[-1 - INSET :].max(),
    )  # it stops short of the sides
    taken = [(low, high)]
    for k, curve in covered.items():
        others = [(each, each) for other, each in covered.items() if other != k]
        if k != shown and (spot := _clear_spot(curve, [*taken, *others])):
            step, middle = spot
            rows.append((k, f"k = {k}", AREAS[step], middle, np.nan))
            under = np.abs(np.arange(len(AREAS)) - step - LABEL_STEPS / 2) <= LABEL_STEPS / 2
            taken.append(
                (np.where(under, middle - LINE / 2, np.inf), np.where(under, middle + LINE / 2, -np.inf))
            )
        elif (
            runs
            and runs[-1][-1] == k - 1
            and shown not in (k - 1, k)
            and np.ptp([covered[each][-1] for each in (*runs[-1], k)]) <= TOGETHER
        ):
            runs[-1].append(k)
        else:
            runs.append([k])
    runs.sort(key=lambda run: np.mean([covered[k][-1] for k in run]))
    ends = np.array([np.mean([covered[k][-1] for k in run]) for run in runs])
    # Halfway between pushing crowded labels up and pushing them down, within the chart's height.
    stack = LINE * np.arange(len(runs))
    up, down = np.maximum.accumulate(ends - stack), np.minimum.accumulate((ends - stack)[::-1])[::-1]
    heights = ((up + down) / 2).clip(0, 1 - stack[-1]) + stack
    for run, height, end in zip(runs, heights, ends, strict=True):
        rows.append((run[0], f"k = {run[0]}" + f"–{run[-1]}" * (len(run) > 1), MARGIN, height, end))
    return pd.DataFrame(rows, columns=["k", "label", "A", "T", "end"]).assign(people=NOBODY)


def _clear_spot(curve: Floats, taken: list[tuple[Floats, Floats]]) -> tuple[int, float] | None:
    """The first step and the T of a label along the curve, away from bands of lowest and highest T."""
    steps = np.arange(3, len(AREAS) - LABEL_STEPS)
    window = (steps[:, None] + np.arange(-INSET, LABEL_STEPS + INSET + 1)).clip(0, len(AREAS) - 1)
    low, high = np.array(
        [(low[window].min(axis=1), high[window].max(axis=1)) for low, high in taken]
    ).swapaxes(0, 1)
    left, right = curve[steps], curve[steps + LABEL_STEPS]
    middles = np.array([left - 0.6 * LINE, right + 0.6 * LINE])
    room = np.maximum(low[:, None] - middles, middles - high[:, None]).min(axis=0) - LINE / 2
    # On the edge of a bundle there is room, but a label would seem to name any of its curves.
    apart = np.min([np.maximum(low - curve, curve - high) for low, high in taken], axis=0)
    alone = apart[window[:, INSET:-INSET]].min(axis=1) >= CLEARANCE
    fits = alone & (room >= CLEARANCE) & (np.abs(middles - 0.5) <= 0.5 - LINE / 2)
    merit = np.where(fits, room.clip(max=2 * LINE) - (right - left) / 2, -np.inf)
    side, best = np.unravel_index(merit.argmax(), merit.shape)
    return (int(steps[best]), float(middles[side, best])) if fits.any() else None
