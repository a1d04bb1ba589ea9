"""A small project with something in every field, and hostile text wherever text can go."""

from dataclasses import fields, is_dataclass, replace

import numpy as np
import pandas as pd

from mobilens.core.centres import CentreParams, recipes
from mobilens.core.centres.space import space_of
from mobilens.core.data.layers import ContextLayer
from mobilens.core.ground.streets import Streets
from mobilens.core.ingest import read
from mobilens.core.stays import Filters
from mobilens.core.views.centres.cohort_charts import k_distribution, paired_scores
from mobilens.core.views.centres.cohort_maps import centres_map
from mobilens.core.views.centres.person_map import LAYERS, person_map
from mobilens.core.views.marks import circle
from mobilens.core.workshop.document import Document
from mobilens.core.workshop.items import Attributes, ChosenK, Decision, Scene
from mobilens.core.workshop.project import Project
from mobilens.core.workshop.selection import Selection
from mobilens.sample_data import simulate_city, simulate_gps

HOSTILE = "=1+1</script><img src=x onerror=alert(1)>"
IDS = [
    "=secret()",
    "+secret",
    "-secret",
    "@@=secret",
    "{=secret}",
    "007",
    "secret</script>",
    *(f"secret-{n}" for n in range(7)),
]


def example_project(days=5):
    city = simulate_city(3, towers=60)
    fixes = simulate_gps(city, len(IDS), days, 3, interval_s=600).fixes
    dataset = replace(read(fixes.assign(person=fixes["person"].cat.rename_categories(IDS))), simulated=True)
    attributes = Attributes(
        pd.DataFrame({"person": IDS, "age": np.arange(len(IDS)) + 18}), edges={"age": (30.0,)}
    )
    layer = ContextLayer(HOSTILE, next(iter(city.layers().values())))
    plan = layer.features[["geometry"]].assign(kind="park", name="")
    streets = Streets(HOSTILE, HOSTILE, plan, (-71, -34, -70, -33))
    project = Project(
        dataset,
        Document(title=HOSTILE).put(layer).put(streets).put(attributes).put(ChosenK("007", 3, HOSTILE)),
    )
    centres, study = project.centres, project.mobilicities
    centres.centres, centres.filters = (
        CentreParams(trim=0.85),
        Filters(area_wkt=circle(-33.5, -70.6, 300).wkt),
    )
    cohort = centres.cohort(dataset, validate=True)
    study.factor_params = replace(study.factor_params, rank=2)
    study.set_name(study.atlas(dataset), 0, HOSTILE, HOSTILE)
    study.run_survey(dataset, 2, 3)
    person = project.results.get(recipes.person(dataset, "secret-0", centres.settings))
    space = space_of(person.places, centres.centres)
    figures = [
        person_map(person, space, space.best, LAYERS),
        centres_map(cohort),
        paired_scores(cohort.people, "centres"),
        k_distribution(cohort),
    ]
    origin = {"page": "person", "selection": Selection(person="secret-0"), "data": dataset.fingerprint}
    scenes = [
        Scene(title=HOSTILE, caption=HOSTILE, figure=each, settings=centres.settings, **origin)
        for each in figures
    ]
    chosen = Decision(method="Centres", settings=centres.settings, reason=HOSTILE)
    project.edit(lambda document: replace(document, scenes=tuple(scenes)).tried(study.settings).put(chosen))
    return project


def changed(project, **fields):
    """Another project, with the same results."""
    other = Project(project.dataset, replace(project.document, **fields))
    other.results = project.results
    return other


def assert_same(one, other):
    assert type(one) is type(other) or np.isscalar(one)
    if isinstance(one, Project):
        assert_same((one.dataset, one.document), (other.dataset, other.document))
    elif is_dataclass(one):
        for field in fields(one):
            assert_same(getattr(one, field.name), getattr(other, field.name))
    elif isinstance(one, pd.DataFrame):
        pd.testing.assert_frame_equal(
            one.reset_index(drop=True), other.reset_index(drop=True), check_exact=True
        )
    elif isinstance(one, np.ndarray):
        np.testing.assert_array_equal(one, other, strict=True)
    elif isinstance(one, dict):
        assert_same(list(one.items()), list(other.items()))
    elif isinstance(one, list | tuple):
        for pair in zip(one, other, strict=True):
            assert_same(*pair)
    else:
        assert one == other
