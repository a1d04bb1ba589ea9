"""What people typed and chose. A document never changes: each edit makes a new one."""

from collections.abc import Hashable
from dataclasses import dataclass, field, replace
from typing import Any, TypeVar, cast

from ..centres import Settings
from ..data.area import AreaParams
from ..data.layers import ContextLayer
from ..errors import MobilensError
from ..ground.streets import Streets
from ..mobilicities.matching import Name, Palette, footprint, match_names
from ..mobilicities.model import MobilicityModel
from ..mobilicities.params import MobilicitySettings
from ..params import Params
from .items import COLLECTIONS, Attributes, ChosenK, Decision, Item, MethodSettings, Scene, method_of, new_id
from .privacy import PrivacyParams
from .selection import Selection

K = TypeVar("K", bound=Item)


@dataclass(frozen=True)
class Methods:
    centres: Settings
    mobilicities: MobilicitySettings


@dataclass(frozen=True)
class CohortRun:
    settings: Settings
    validated: bool = False


@dataclass(frozen=True)
class SurveyRun:
    settings: MobilicitySettings
    low: int
    high: int


@dataclass(frozen=True, eq=False, kw_only=True)
class Loss:
    """An item as it was before an edit removed it, or overwrote its `fields`."""

    id: str = field(default_factory=new_id)
    item: Item
    position: int
    fields: tuple[str, ...] = ()
    redo: bool = False
    """Whether it was an undo that lost it."""


@dataclass(frozen=True, eq=False, kw_only=True)
class Document:
    title: str = "Mobilens report"
    centres: Settings = field(default_factory=Settings)
    mobilicities: MobilicitySettings = field(default_factory=MobilicitySettings)
    privacy: PrivacyParams = field(default_factory=PrivacyParams)
    before_published: Methods | None = None

    layers: tuple[ContextLayer, ...] = ()
    street_plans: tuple[Streets, ...] = ()
    attribute_tables: tuple[Attributes, ...] = ()
    chosen_k: tuple[ChosenK, ...] = ()
    names: tuple[Name, ...] = ()
    scenes: tuple[Scene, ...] = ()
    decisions: tuple[Decision, ...] = ()

    # What was asked for, so that a report is the same whichever results happen to be held.
    cohort_run: CohortRun | None = None
    survey_run: SurveyRun | None = None
    uses_mobilicities: bool = False

    palette: Palette = field(default_factory=Palette)
    selection: Selection = field(default_factory=Selection)
    losses: tuple[Loss, ...] = ()
    """What can be undone, the latest last."""

    @property
    def attributes(self) -> Attributes | None:
        return self.find(Attributes, Attributes.id)

    @property
    def streets(self) -> Streets | None:
        return self.find(Streets, Streets.id)

    @property
    def geography(self) -> tuple[ContextLayer | Streets, ...]:
        """What would serve other data of the same city too."""
        return *self.layers, *self.street_plans

    @property
    def zones(self) -> ContextLayer | None:
        """The layer that places are named from: the one with most named zones, if any has several."""
        best = max(self.layers, key=lambda layer: layer.named_zones, default=None)
        return best if best and best.named_zones > 1 else None

    @property
    def has_work(self) -> bool:
        """Whether people have put anything into it that no computer could redo."""
        return bool(self.scenes or self.names or self.chosen_k or any(each.reason for each in self.decisions))

    @property
    def content(self) -> Hashable:
        """Equal for two documents that differ only in what was looked at."""
        chosen = tuple(each for each in self.decisions if each.reason)
        items = self.layers, self.attribute_tables, self.chosen_k, self.names, self.scenes, chosen
        return self.title, self.centres, self.mobilicities, self.privacy, self.street_plans, items

    def items(self, kind: type[K]) -> tuple[K, ...]:
        return getattr(self, COLLECTIONS[kind])

    def find(self, kind: type[K], id: str) -> K | None:
        return next((item for item in self.items(kind) if item.id == id), None)

    def put(self, item: Item, position: int | None = None) -> "Document":
        """With the item in place of any of its id: at `position`, or where that one was, or else last."""
        items = self.items(type(item))
        others = [each for each in items if each.id != item.id]
        if position is None:
            position = next((at for at, each in enumerate(items) if each.id == item.id), len(items))
        return self._with(type(item), [*others[:position], item, *others[position:]])

    def remove(self, kind: type[Item], id: str) -> "Document":
        return self._with(kind, [item for item in self.items(kind) if item.id != id])

    def change(self, kind: type[Item], id: str, /, **values: Any) -> "Document":
        return self.put(replace(self._needed(kind, id), **values))

    def move(self, kind: type[Item], id: str, steps: int) -> "Document":
        item = self._needed(kind, id)
        return self.put(item, max(self.items(kind).index(item) + steps, 0))

    def _needed(self, kind: type[K], id: str) -> K:
        if (item := self.find(kind, id)) is None:
            raise MobilensError("That has been removed, perhaps in another tab. Undo brings it back.")
        return item

    def _with(self, kind: type[Item], items: list[Item]) -> "Document":
        changed: dict[str, Any] = {COLLECTIONS[kind]: tuple(items)}
        return replace(self, **changed)

    def params(self, kind: type[Params]) -> Params:
        """The one group of settings of that class."""
        groups = (self.privacy, *vars(self.centres).values(), *vars(self.mobilicities).values())
        return next(group for group in groups if type(group) is kind)

    def set(self, kind: type[Params], /, **values: Any) -> "Document":
        """With some settings of one group changed, as in `set(CentreParams, trim=0.8)`."""

        def updated(owner: Any) -> Any:
            own = {
                name: replace(group, **values) for name, group in vars(owner).items() if type(group) is kind
            }
            return replace(owner, **own) if own else owner

        after = replace(updated(self), centres=updated(self.centres), mobilicities=updated(self.mobilicities))
        before, now = self.params(kind), after.params(kind)
        moved = isinstance(before, AreaParams) and isinstance(now, AreaParams) and before.area != now.area
        return after.in_area(cast(AreaParams, now).area) if moved else after

    def in_area(self, area: AreaParams) -> "Document":
        """Both methods have one study area."""
        centres = replace(self.centres, filters=replace(self.centres.filters, **vars(area)))
        return replace(self, centres=centres, mobilicities=replace(self.mobilicities, area=area))

    def as_published(self, published: bool = True) -> "Document":
        """Switching it off brings back the values that switching it on replaced."""
        own = self.before_published or Methods(Settings(), MobilicitySettings())
        if not published:
            centres, mobilicities = (
                self.centres.departing_as(own.centres),
                self.mobilicities.departing_as(own.mobilicities),
            )
            area = replace(mobilicities.area, study_area=centres.filters.study_area)
            return replace(
                self, centres=centres, mobilicities=replace(mobilicities, area=area), before_published=None
            )
        own = Methods(
            own.centres if self.centres.is_published else self.centres,
            own.mobilicities if self.mobilicities.is_published else self.mobilicities,
        )
        centres, mobilicities = self.centres.as_published(), self.mobilicities.as_published()
        return replace(self, centres=centres, mobilicities=mobilicities, before_published=own)

    def with_settings(self, settings: MethodSettings) -> "Document":
        if isinstance(settings, Settings):
            return replace(self, centres=settings).in_area(settings.filters.area)
        return replace(self, mobilicities=settings).in_area(settings.area)

    def tried(self, settings: MethodSettings) -> "Document":
        """With the settings in the decision log, once."""
        if any(decision.settings == settings for decision in self.decisions):
            return self
        return self.put(Decision(method=method_of(settings), settings=settings))

    def named(self, model: MobilicityModel, mobilicity: int, **typed: str) -> "Document":
        """With a `name` or a `note` for a mobilicity. They stay tied to the towers first given them.

        Typing over an inherited one makes a new one, and leaves the original as it is. An emptied
        one is kept only where another would be inherited in its place.
        """
        match = match_names(model.matrix, model.weights, self.names).get(mobilicity)
        if match and not match.inherited:
            name = match.name
        else:
            shape = footprint(model.matrix.tower_ids, model.weights[mobilicity])
            name = Name(id=new_id(), rank=model.rank, period=model.matrix.params.period, footprint=shape)
            name = replace(name, name=match.name.name, note=match.name.note) if match else name
        stripped: dict[str, Any] = {part: words.strip() for part, words in typed.items()}
        name = replace(name, **stripped)
        without = self.remove(Name, name.id)
        covers = mobilicity in match_names(model.matrix, model.weights, without.names)
        return self.put(name) if name.name or name.note or covers else without
