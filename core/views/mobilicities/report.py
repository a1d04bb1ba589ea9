"""What a report shows of the mobilicities when no scene is pinned."""

from collections.abc import Sequence

from ...data.dataset import Dataset
from ...data.layers import ContextLayer
from ...mobilicities.context import associations, label_towers
from ...mobilicities.profiles import time_profiles
from ...mobilicities.study import MobilicitiesStudy
from ..figure import Figure
from .context import association_chart
from .maps import combined_map
from .panels import small_multiples
from .profiles import people_chart, time_chart
from .ranks import survey_charts
from .trips import departures_chart


def default_figures(
    study: MobilicitiesStudy,
    dataset: Dataset | None,
    layers: Sequence[ContextLayer] = (),
    min_people: int = 10,
) -> list[Figure]:
    """`min_people` only sizes the heat map's bands; hiding small groups is still the caller's job."""
    atlas = study.atlas(dataset)
    figures: list[Figure] = [combined_map(atlas), small_multiples(atlas)]
    networks = {layer.name: layer.features for layer in layers if layer.shape != "areas"}
    if len(table := associations(atlas, label_towers(atlas.towers, networks))):
        figures.append(association_chart(atlas, table))
    figures += [time_chart(atlas, time_profiles(atlas)[0]), people_chart(atlas, min_people)]
    if study.survey:
        figures += survey_charts(study.survey)
    return [*figures, departures_chart(atlas.travel)]
