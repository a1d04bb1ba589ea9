"""Everything that one piece of work consists of."""

from dataclasses import dataclass, field

from ..centres.study import CentresStudy
from ..dataset import Dataset
from ..layers import ContextLayer
from ..mobilicities.study import MobilicitiesStudy
from .privacy import PrivacyParams
from .scenes import Decision, Scene


@dataclass(eq=False, kw_only=True)
class Project:
    dataset: Dataset | None = None
    centres: CentresStudy = field(default_factory=CentresStudy)
    mobilicities: MobilicitiesStudy = field(default_factory=MobilicitiesStudy)
    layers: list[ContextLayer] = field(default_factory=list)
    scenes: list[Scene] = field(default_factory=list)
    decisions: list[Decision] = field(default_factory=list)
    privacy: PrivacyParams = field(default_factory=PrivacyParams)
