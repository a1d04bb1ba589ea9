"""What an import understood, kept and dropped."""

from collections import Counter
from dataclasses import dataclass, field, replace

EXAMPLES = 3
MISSING_TOWER = "tower not in the tower table"
MISSING_STOP = "stop not in the table of stops"


@dataclass(frozen=True, kw_only=True)
class Layout:
    """Files with the same columns. `first_rows` shows only the columns that have a role."""

    name: str
    files: int
    format: str
    columns: list[str]
    roles: dict[str, str]
    first_rows: dict[str, list[str]] = field(default_factory=dict)
    scope: str = ""
    """Before a role, as in `towers:lat`, it keeps a choice of column to these files."""
    layers: list[str] = field(default_factory=list)
    """The sheets or layers of its file."""
    crs: str = ""
    zone: str = ""
    """In words, what the positions and the times were read as."""


@dataclass(frozen=True, kw_only=True)
class ImportReport:
    """Every row read is either kept or counted in `dropped`, under one reason."""

    rows_kept: int = 0
    dropped: dict[str, int] = field(default_factory=dict)
    examples: dict[str, list[str]] = field(default_factory=dict)
    missing_towers: dict[str, int] = field(default_factory=dict)
    layouts: list[Layout] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)
    settings: dict[str, str] = field(default_factory=dict)
    unread: list[str] = field(default_factory=list)
    """Those of the notes that name something which was passed over."""
    towers_read: int = 0
    towers_used: int = 0
    """Rows of the table of towers or stops, and how many of them the data names."""

    @property
    def rows_read(self) -> int:
        return self.rows_kept + sum(self.dropped.values())

    @property
    def tower_match_rate(self) -> float:
        return self.rows_kept / max(self.rows_kept + self.dropped.get(MISSING_TOWER, 0), 1)

    def __add__(self, other: "ImportReport") -> "ImportReport":
        """The report of both sets of rows."""
        examples = {
            reason: [*self.examples.get(reason, []), *other.examples.get(reason, [])][:EXAMPLES]
            for reason in self.examples | other.examples
        }
        return replace(
            self,
            rows_kept=self.rows_kept + other.rows_kept,
            dropped=_added(self.dropped, other.dropped),
            examples=examples,
            missing_towers=_added(self.missing_towers, other.missing_towers),
            layouts=self.layouts or other.layouts,
            notes=list(dict.fromkeys([*self.notes, *other.notes])),
            unread=list(dict.fromkeys([*self.unread, *other.unread])),
        )


def _added(first: dict[str, int], second: dict[str, int]) -> dict[str, int]:
    """Summed counts, the largest first."""
    return dict(sorted((Counter(first) + Counter(second)).items(), key=lambda item: (-item[1], item[0])))
