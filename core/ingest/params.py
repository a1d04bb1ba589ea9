"""How input is read: every guess that the user can overrule, and the cleaning rules."""

from dataclasses import dataclass, field, replace
from functools import cache
from typing import Self, TypedDict, get_args
from zoneinfo import available_timezones

from ..data.clock import date_range
from ..data.dataset import Kind
from ..errors import MobilensError
from ..params import Params, setting
from .infer.names import ROLES
from .limits import Answer

AUTO = "auto"
SECONDS_IN = {"seconds": 1, "minutes": 60, "hours": 3600}
LEVELS = ("level-1", "level-2", "level-3")


@cache
def zone_names() -> list[str]:
    return sorted(available_timezones() - {"localtime", "Factory"})


@dataclass(frozen=True, kw_only=True)
class ReadParams(Params):
    """`columns` maps a role to a column's name, to several joined by `+`, or to "" for no column.

    A role such as `2:person` is for the second layout of files alone, and `towers:lat` for the tower table.
    """

    columns: dict[str, str] = field(default_factory=dict)
    kind: str = setting(AUTO, "Kind of table", "What one row is.", choices=(AUTO, *get_args(Kind)))
    timezone: str = setting(
        "", "City's time zone", "Sets local days and hours, as in America/Santiago. Else from the positions."
    )
    file_timezone: str = setting(
        "", "File's time zone", "For times with no zone. Else the format's own, or the city's."
    )
    crs: str = setting("", "Coordinate system", "For positions that are not degrees, as in EPSG:32719.")
    swap_lat_lon: bool = setting(
        False, "Swap latitude and longitude", "For columns named the wrong way round."
    )
    date_order: str = setting(
        AUTO, "Order of dates", "How to read 03/04/2024.", choices=(AUTO, "day-first", "month-first")
    )
    date: str = setting("", "Date", "For a file with times of day and no date, as YYYY-MM-DD.")
    duration_unit: str = setting(
        AUTO, "Unit of durations", "For stays with a duration and no end.", choices=(AUTO, *SECONDS_IN)
    )
    person_from: str = setting(
        AUTO,
        "One person is a",
        "With no person column: each file, its folder, the folder or archive so many levels below the input, "
        "the whole input, or each row.",
        choices=(AUTO, "file", "folder", *LEVELS, "input", "row"),
    )
    files_hold: str = setting(
        AUTO,
        "Several files hold",
        "Whether an id means the same person in every file.",
        choices=(AUTO, "same-people", "different-people"),
    )
    layer: str = setting("", "Layer or sheet", "Which one to read, where a file has several.")
    tower_layer: str = setting("", "Layer or sheet of towers", "The same, for the table of towers or stops.")
    encoding: str = setting("", "Text encoding", "For text not in UTF-8, UTF-16 or Windows-1252, as in gbk.")
    max_accuracy_m: int = setting(
        100,
        "Poorest accuracy kept (m)",
        "Fixes whose stated accuracy is worse are dropped. 0 keeps them all.",
        low=0,
        high=100_000,
        step=10,
    )
    jump_speed_kmh: int = setting(
        1200,
        "Highest possible speed (km/h)",
        "Fixes that leap over 1 km faster than this, and come back, are dropped; so are those that go "
        "and return within an hour at a quarter of it. 0 keeps them all.",
        low=0,
        high=100_000,
        step=50,
    )

    def __post_init__(self) -> None:
        super().__post_init__()
        for zone in (self.timezone, self.file_timezone):
            if zone and zone not in zone_names():
                raise MobilensError(f"{zone!r} is not a time zone. Use a name such as Asia/Shanghai or UTC.")
        for role in {key.rpartition(":")[2] for key in self.columns} - ROLES.keys():
            raise MobilensError(f"{role!r} is not a column's role. The roles are {', '.join(ROLES)}.")
        date_range(self.date, "")

    def answered(self, answer: Answer) -> Self:
        """With these values, and these roles beside those chosen before."""
        return replace(self, **answer | {"columns": self.columns | answer.get("columns", {})})


class ReadOptions(TypedDict, total=False):
    """The fields of `ReadParams` as keywords, for editors."""

    columns: dict[str, str]
    kind: str
    timezone: str
    file_timezone: str
    crs: str
    swap_lat_lon: bool
    date_order: str
    date: str
    duration_unit: str
    person_from: str
    files_hold: str
    layer: str
    tower_layer: str
    encoding: str
    max_accuracy_m: int
    jump_speed_kmh: int
