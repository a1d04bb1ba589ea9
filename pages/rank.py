"""Choosing the rank: two side by side, a survey of many, and how mobilicities split."""

from functools import partial

import streamlit as st

from mobilens.core.compute.parallel import Progress
from mobilens.core.compute.recipe import Recipe
from mobilens.core.errors import MobilensError
from mobilens.core.mobilicities import recipes
from mobilens.core.mobilicities.comparison import in_one_view
from mobilens.core.mobilicities.factors import highest_rank, singular_vectors
from mobilens.core.mobilicities.model import MobilicityModel
from mobilens.core.mobilicities.params import MOST_RANK, FactorParams
from mobilens.core.views.mobilicities.findings import ranks_finding, survey_finding
from mobilens.core.views.mobilicities.maps import combined_map
from mobilens.core.views.mobilicities.panels import small_multiples, svd_multiples
from mobilens.core.views.mobilicities.ranks import lineage_chart, survey_charts
from mobilens.core.workshop.project import current_survey
from mobilens.pages.parts import navigation
from mobilens.pages.parts.mobilicities import names, sidebar
from mobilens.pages.parts.session import state
from mobilens.pages.parts.widgets import controls, progress, text
from mobilens.pages.parts.widgets.figures import show
from mobilens.pages.parts.widgets.tabs import lazy_tabs

HALF = (440, 460)

navigation.enter(__file__)
dataset, settings = sidebar.need_log("Choose how many mobilicities to split a city into")
project, ranks = state.project(), {"min_value": 1, "max_value": MOST_RANK}

with st.sidebar:
    controls.settings(FactorParams, "rank")
    other = controls.choice(st.slider, "Compare with", "other_rank", **ranks)
    low, high = controls.choice(st.slider, "Survey from and to", "survey_range", **ranks)
    asked = recipes.survey(dataset, settings, low, high)
    with st.container():
        try:
            if project.results.peek(asked):
                project.survey(dataset, settings, low, high)
            else:
                work = partial(project.survey, dataset, settings, low, high)
                progress.outcome(sidebar.SURVEYING, asked.key, work, ask="Suggest a rank")
        except MobilensError as error:
            text.caution(str(error))
    sidebar.filters(dataset)

model = sidebar.model_for(dataset, settings)
beside = sidebar.model_for(dataset, settings.at(rank=min(other, highest_rank(model.matrix))))
beside = state.result(in_one_view, model, beside)[1]
last_survey = current_survey(dataset, project.document)
survey = project.results.peek(last_survey) if last_survey else None

with st.container(horizontal=True, vertical_alignment="center"):
    text.finding(survey_finding(survey) if survey else ranks_finding(model, beside))
    if survey and survey.suggestion != model.rank:
        controls.button(
            f"Use rank {survey.suggestion}",
            partial(state.set_params, FactorParams, rank=survey.suggestion),
            key="use_rank",
            type="primary",
        )
with st.container(gap="xsmall"):
    text.aside(
        f"Left: your rank, {model.rank}. Right: rank {beside.rank}. Matching mobilicities share a colour. "
        + ("The suggestion is yours to overrule." if survey else "Keep the one that people recognise.")
    )
    sidebar.scope_note(model)
    sidebar.warn_if_thin(dataset, model)
    names.absent(model)

for column, each, side in zip(st.columns(2), (model, beside), ("left", "right"), strict=True):
    with column:
        show(
            combined_map(each, scale=0.7),
            key=f"rank_map.{side}",
            height=360,
            for_sharing=partial(combined_map, each),
            settings=each.settings,
        )


def surveyed() -> None:
    if not survey:
        text.aside(f"“Suggest a rank” fits every rank from {low} to {high} and tests how stable each is.")
        return
    for column, figure, key in zip(
        st.columns(2, gap="medium"), survey_charts(survey), ("error", "stability"), strict=True
    ):
        with column:
            show(figure, key=f"survey.{key}")
    text.aside("Stability is how alike the mobilicities are in two halves of the people, from 0 to 1.")


def splits() -> None:
    top = min(high, highest_rank(model.matrix))
    if top <= low:
        text.aside("Set a wider range to survey, in the sidebar.")
        return

    def fit_each(advance: Progress) -> dict[int, MobilicityModel]:
        fitted: dict[int, MobilicityModel] = {}
        # Outwards from the chosen rank, so that its colours are the ones that spread.
        for rank in sorted(range(low, top + 1), key=lambda rank: abs(rank - model.rank)):
            advance(len(fitted) / (top + 1 - low))
            fitted[rank] = project.model(dataset, settings.at(rank=rank))
        return fitted

    fitted = progress.needed("Fitting each rank", (model, low, top), fit_each)
    coloured = in_one_view(model, *fitted.values())[1:]
    show(lineage_chart(sorted(coloured, key=lambda each: each.rank)), key="lineage")


def one_by_one() -> None:
    for each, side in ((model, "left"), (beside, "right")):
        make = partial(small_multiples, each)
        show(make(), key=f"rank_panels.{side}", for_sharing=make, settings=each.settings)


def against_svd() -> None:
    vectors = progress.computed("Finding the SVD", Recipe(singular_vectors, model.matrix, settings.factors))
    text.aside(f"SVD lets {model.travel.unit}s cancel out, so its components are harder to read as places.")
    left, right = st.columns(2)
    with left:
        show(small_multiples(model, HALF), key="nmf_panels", for_sharing=partial(small_multiples, model))
    with right:
        show(svd_multiples(model, vectors, HALF), key="svd_panels")


lazy_tabs(
    {"Survey": surveyed, "How they split": splits, "One by one": one_by_one, "Against SVD": against_svd},
)
