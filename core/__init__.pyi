from .centres.cohort import fit_cohort
from .centres.params import CentreParams, Settings
from .centres.space import activity_space
from .data.area import AreaParams
from .data.dataset import Dataset
from .errors import MobilensError
from .ingest import read, read_table
from .mobilicities.params import FactorParams, GridParams, MatrixParams, TripParams
from .stays import Filters, PlaceParams, StayParams, find_places
from .workshop.exports import project_tables
from .workshop.project import Project
from .workshop.report import report_html
from .workshop.storage.archive import open_project, save_project
from .workshop.streets import add_streets
from .workshop.studies import CentresStudy, MobilicitiesStudy

__all__ = [
    "AreaParams",
    "CentreParams",
    "CentresStudy",
    "Dataset",
    "FactorParams",
    "Filters",
    "GridParams",
    "MatrixParams",
    "MobilensError",
    "MobilicitiesStudy",
    "PlaceParams",
    "Project",
    "Settings",
    "StayParams",
    "TripParams",
    "activity_space",
    "add_streets",
    "find_places",
    "fit_cohort",
    "open_project",
    "project_tables",
    "read",
    "read_table",
    "report_html",
    "save_project",
]
