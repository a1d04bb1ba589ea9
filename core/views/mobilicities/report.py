"""What a report shows of the mobilicities when no scene is pinned."""

from collections.abc import Sequence

from ...data.layers import ContextLayer
from ...mobilicities.context import associations, label_towers
from ...mobilicities.model import MobilicityModel
from ...mobilicities.profiles import time_profiles
from ...mobilicities.survey import Survey
from ..figure import Figure
from .context import association_chart
from .maps import combined_map
from .panels import small_multiples
from .profiles import people_chart, time_chart
from .ranks import survey_charts
from .trips import departures_chart


def default_figures(
    model: MobilicityModel,
    survey: Survey | None = None,
    layers: Sequence[ContextLayer] = (),
    min_people: int = 10,
) -> list[Figure]:
    """`min_people` only sizes cells and bands; hiding small groups is still the caller's job."""
    hourly = time_profiles(model)[0]
    figures: list[Figure] = [
        combined_map(model, hourly, min_people=min_people),
        small_multiples(model, min_people=min_people),
    ]
    networks = {layer.name: layer.features for layer in layers if layer.shape != "areas"}
    if len(table := associations(model, label_towers(model.towers, networks))):
        figures.append(association_chart(model, table))
    figures += [time_chart(model, hourly), people_chart(model, min_people)]
    if survey:
        figures += survey_charts(survey)
    travel = model.travel.during(model.matrix.params.period)
    return [*figures, departures_chart(travel)] if len(travel.trips) else figures
