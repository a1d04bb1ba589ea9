"""Everything that one piece of work consists of."""

from dataclasses import dataclass, field, replace
from datetime import datetime

from ..centres.study import CentresStudy
from ..data.dataset import Dataset
from ..data.layers import ContextLayer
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
    title: str = "Mobilens report"

    @property
    def has_work(self) -> bool:
        """Whether people have put anything into it that no computer could redo."""
        decided = any(decision.reason for decision in self.decisions)
        return bool(self.scenes or decided or self.centres.choices or self.mobilicities.names)

    @property
    def provenance(self) -> str:
        return "Simulated data." if self.dataset and self.dataset.simulated else ""

    def reread(self, dataset: Dataset) -> "Project":
        """The same settings, names and notes on a corrected reading of the data, with no results."""
        centres = replace(self.centres, last_cohort=None)
        mobilicities = replace(self.mobilicities, travel=None, fits=[], last_survey=None)
        return replace(self, dataset=dataset, centres=centres, mobilicities=mobilicities)

    def log(self, method: str, settings: str, reason: str = "") -> None:
        """Note settings as tried, once; or, with a reason, as the room's choice."""
        if reason or not any((each.method, each.settings) == (method, settings) for each in self.decisions):
            now = datetime.now().astimezone().isoformat(timespec="minutes")
            self.decisions.append(Decision(time=now, method=method, settings=settings, reason=reason))
