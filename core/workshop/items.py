"""The things that people add to a project. Each has an `id` that no other of its kind has."""

import secrets
from dataclasses import dataclass, field, replace
from datetime import datetime

import pandas as pd

from ..centres import Cohort, Settings
from ..centres.groups import Joined, compare_groups, join_attributes
from ..data.layers import ContextLayer
from ..errors import MobilensError
from ..ground.streets import Streets
from ..mobilicities.matching import Name
from ..mobilicities.params import MobilicitySettings
from ..views.figure import Figure
from .selection import Selection

MethodSettings = Settings | MobilicitySettings
MadeWith = MethodSettings | str
"""Text where there are no settings to restore: nothing, or what a format-1 file says of them."""


def new_id() -> str:
    return secrets.token_hex(8)


def now() -> str:
    return datetime.now().astimezone().isoformat(timespec="minutes")


def method_of(settings: MethodSettings) -> str:
    return "Centres" if isinstance(settings, Settings) else "Mobilicities"


def described(settings: MadeWith) -> str:
    return settings if isinstance(settings, str) else settings.describe()


@dataclass(frozen=True)
class ChosenK:
    """A number of centres chosen by hand."""

    person: str
    k: int
    note: str = ""

    @property
    def id(self) -> str:
        return self.person


@dataclass(frozen=True, eq=False, kw_only=True)
class Scene:
    """A figure as it was when pinned, and all that is needed to get back to it."""

    id: str = field(default_factory=new_id)
    title: str
    caption: str = ""
    figure: Figure
    true_positions: bool = False
    settings: MadeWith = ""
    chosen_k: ChosenK | None = None
    page: str = ""
    selection: Selection = field(default_factory=Selection)
    data: str = ""
    """The fingerprint of the dataset that it shows."""


@dataclass(frozen=True, kw_only=True)
class Decision:
    """Settings that were tried, at an ISO 8601 time; a `reason` marks the room's choice."""

    id: str = field(default_factory=new_id)
    time: str = field(default_factory=now)
    method: str
    settings: MadeWith
    reason: str = ""


@dataclass(frozen=True, eq=False)
class Attributes:
    """People's attributes, and how they are compared. A project has one such table."""

    table: pd.DataFrame = field(repr=False)
    within: tuple[str, ...] = ()
    edges: dict[str, tuple[float, ...]] = field(default_factory=dict)

    id = "attributes"

    def compare(self, cohort: Cohort) -> pd.DataFrame:
        return compare_groups(self.joined(cohort), within=self.within, edges=self.edges)

    def joined(self, cohort: Cohort) -> Joined:
        """With the people who are counted. An id is unmatched only if it has no partner among all."""
        joined = join_attributes(cohort.people, self.table)
        counted = joined.polycentric.index.isin(cohort.counted["person"])
        if not counted.any():
            raise MobilensError(
                "No groups can be compared: everyone in the attribute table has too little data, or lives "
                "outside the study area."
            )
        return replace(joined, polycentric=joined.polycentric[counted], attributes=joined.attributes[counted])


Item = Scene | Decision | ChosenK | Attributes | Name | ContextLayer | Streets

COLLECTIONS: dict[type, str] = {
    Scene: "scenes",
    Decision: "decisions",
    ChosenK: "chosen_k",
    Attributes: "attribute_tables",
    Name: "names",
    ContextLayer: "layers",
    Streets: "street_plans",
}
"""Where each kind is in a `Document`."""


def label_of(item: Item) -> str:
    match item:
        case Scene():
            return f"the scene “{item.title}”"
        case Decision():
            return f"the decision “{item.reason}”"
        case ChosenK():
            return f"the choice of k = {item.k}"
        case Attributes():
            return "the attribute table"
        case Name():
            return f"the name “{item.name or item.note}”"
        case ContextLayer():
            return f"the layer “{item.name}”"
        case Streets():
            return "the streets"
