"""Mobilicities of one log at different ranks and in different periods."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain, count, pairwise

import numpy as np
import pandas as pd

from ..data.geo import Floats
from .balance import pooled
from .matching import RELATED, SAME, closest_pairs, cosines
from .model import MobilicityModel


def _likeness(first: MobilicityModel, second: MobilicityModel) -> Floats:
    pool = max(first.matrix, second.matrix, key=lambda matrix: matrix.pool_km).pool
    return cosines(pooled(first.weights, pool), pooled(second.weights, pool))


def matched(first: MobilicityModel, second: MobilicityModel) -> pd.DataFrame:
    """What becomes of each `mobilicity` of one fit in another of the same log.

    `fate` is same, changes, splits, merges or none; `into` has the others' numbers, closest first.
    `cosine` is to the closest; `share` and `share_after` are of the people that it and those lead.
    """
    likeness = _likeness(first, second)
    pairs, rows = closest_pairs(likeness, RELATED), []
    successor = np.where(likeness.max(axis=1) >= RELATED, likeness.argmax(axis=1), -1)
    origin = np.where(likeness.max(axis=0) >= RELATED, likeness.argmax(axis=0), -1)
    successor[list(pairs)], origin[list(pairs.values())] = list(pairs.values()), list(pairs)
    for each, other in enumerate(successor):
        parts = sorted(np.flatnonzero(origin == each), key=(-likeness[each]).__getitem__)
        if other < 0:
            fate, into = "none", []
        elif each in pairs and likeness[each, other] >= SAME:
            fate, into = "same", [other]
        elif len(parts) > 1:
            fate, into = "splits", parts
        else:
            fate, into = "merges" if (successor == other).sum() > 1 else "changes", [other]
        shares = first.led[each] / len(first.main), second.led[into].sum() / len(second.main)
        cosine = likeness[each, into[0]] if into else likeness[each].max()
        rows.append((each + 1, fate, tuple(int(number) + 1 for number in into), cosine, *shares))
    return pd.DataFrame(rows, columns=["mobilicity", "fate", "into", "cosine", "share", "share_after"])


def persisting(first: MobilicityModel, second: MobilicityModel) -> int:
    return int((matched(first, second)["fate"] == "same").sum())


def in_one_view(*models: MobilicityModel) -> list[MobilicityModel]:
    """The fits, coloured so that a colour passes only to a related mobilicity of the nearest earlier one."""
    shown, taken = [models[0]], set(models[0].colours)
    for model in models[1:]:
        before = min(shown, key=lambda each: abs(each.rank - model.rank))
        pairs = closest_pairs(_likeness(model, before), RELATED)
        colours = [before.colours[pairs[each]] if each in pairs else -1 for each in range(model.rank)]
        for each in (each for each in range(model.rank) if each not in pairs):
            colours[each] = next(free for free in chain([model.colours[each]], count()) if free not in taken)
            taken.add(colours[each])
        shown.append(model if colours == model.colours else replace(model, colours=colours))
    return shown


def lineage(models: Sequence[MobilicityModel]) -> pd.DataFrame:
    """How people's main mobilicity passes from each rank to the next: rank, source, target and people."""
    tables = []
    for lower, higher in pairwise(models):
        both = (lower.main >= 0) & (higher.main >= 0)
        counts = np.bincount(lower.main[both] * higher.rank + higher.main[both])
        source, target = np.divmod(np.flatnonzero(counts), higher.rank)
        columns = {
            "rank": lower.rank,
            "source": source + 1,
            "target": target + 1,
            "people": counts[counts > 0],
        }
        tables.append(pd.DataFrame(columns))
    return pd.concat(tables, ignore_index=True)
