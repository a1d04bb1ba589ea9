from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd
import pytest

from mobilens.core.centres.params import MOST_K
from mobilens.core.views.centres.curve_labels import AREAS
from mobilens.core.views.centres.score_charts import cover_curves

PLOT_WIDTH, PLOT_HEIGHT, LETTER_WIDTH, LETTER_HEIGHT = 185, 200, 6.5, 14  # pixels, on the smallest page


@dataclass
class Curve:
    """As much of a fit as the chart reads."""

    values: np.ndarray
    score: float = 0.5

    def covered(self, area):
        return np.interp(area, AREAS, self.values)


def stairs(seed, count):
    """Like real people's curves: a few steep steps, mostly early."""
    random = np.random.default_rng(seed)
    return {
        k: Curve(
            (AREAS[:, None] >= random.random(4) ** 3) @ random.dirichlet([1] * 4) * random.uniform(0.3, 1)
        )
        for k in range(1, count + 1)
    }


def labels_of(figure):
    return pd.concat([figure.tables["labels"], figure.tables["shown_label"]])


def boxes(table, align):
    for label, x, y in zip(table["label"], table["A"] * PLOT_WIDTH, table["T"] * PLOT_HEIGHT, strict=True):
        width = LETTER_WIDTH * len(label)
        yield x - align * width, x + (1 - align) * width, y


@pytest.mark.parametrize(("seed", "count"), [*enumerate([1, 2, 3, 3, 4, 6, MOST_K, MOST_K])])
def test_every_k_is_named_once_and_no_labels_overlap_wherever_the_marker_is(seed, count):
    figures = [cover_curves(stairs(seed, count), 1 + seed % count, area, "time", "a") for area in (0, 0.3, 1)]
    labels = labels_of(figures[0])
    spans = [[*map(int, label.removeprefix("k = ").split("–"))] for label in labels["label"]]
    assert sorted(k for span in spans for k in range(span[0], span[-1] + 1)) == [*range(1, count + 1)]
    assert labels["T"].between(0, 1 + 1e-9).all()
    for figure in figures:
        assert figure.spec == figures[0].spec and labels_of(figure).equals(labels)
        for one, other in combinations([*boxes(labels, 0), *boxes(figure.tables["reached"], 0.5)], 2):
            assert one[1] <= other[0] or other[1] <= one[0] or abs(one[2] - other[2]) >= LETTER_HEIGHT


def test_curves_that_coincide_share_a_label_and_a_lone_one_has_its_own_beside_it():
    fits = {1: Curve(0.4 * AREAS**0.1)} | dict.fromkeys(range(2, 7), Curve(0.8 * AREAS**0.05))
    fits[6] = Curve(fits[6].values + 0.003)  # the top of the bundle, with room above it
    figure = cover_curves(fits, 3, 0.5, "time", None)
    labels = labels_of(figure).set_index("label")
    assert set(labels.index) == {"k = 1", "k = 2", "k = 3", "k = 4–6"}
    assert labels["A"]["k = 1"] < 1
    assert labels["T"]["k = 1"] == pytest.approx(fits[1].covered(labels["A"]["k = 1"]), abs=0.07)
    assert figure.tables["leaders"]["T"].tolist() == pytest.approx([0.8] * 3, abs=0.002)
    assert figure.spec == cover_curves(fits, 1, 0.5, "time", None).spec
