"""Activity centres, after Sahasrabuddhe, Lambiotte and Alessandretti, "From centre to centres"."""

from .cohort import Cohort, fit_cohort
from .params import CentreParams, Settings
from .space import ActivitySpace, activity_space

__all__ = ["ActivitySpace", "CentreParams", "Cohort", "Settings", "activity_space", "fit_cohort"]
