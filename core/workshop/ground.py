"""What a project's maps are drawn on."""

from ..compute.recipe import Recipe
from ..data.area import area_of
from ..data.dataset import Dataset
from ..data.layers import ContextLayer
from ..ground.streets import Streets
from ..ground.traces import traced_streets
from ..views.figure import Layer
from ..views.render.ground import Ground, traced_layer
from .document import Document


def ground_recipe(dataset: Dataset, document: Document) -> Recipe[Ground]:
    """With no streets of its own, it has those that the data traces, under its privacy rules."""
    traced = None
    if document.streets is None:
        area = Recipe(area_of, dataset, document.mobilicities.area)
        traced = Recipe(traced_layer, Recipe(traced_streets, dataset, area, document.privacy.min_people))
    return Recipe(_ground, document.streets, document.layers, traced)


def _ground(streets: Streets | None, layers: tuple[ContextLayer, ...], traced: Layer | None) -> Ground:
    return Ground(streets, layers, traced)
