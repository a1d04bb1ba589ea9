"""A context layer's or an attribute table's file, kept so that it can be read another way."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from mobilens.core.compute.temporary import TemporaryFolder
from mobilens.core.errors import MobilensError
from mobilens.core.ingest import NeedsSetting, ReadParams
from mobilens.core.ingest.extras import Guesses
from mobilens.core.ingest.limits import Answer
from mobilens.core.workshop.items import new_id


@dataclass(eq=False)
class Held:
    """`use` reads it into the project, and sets `table` to what it put there."""

    path: Path
    folder: TemporaryFolder
    place: str
    use: Callable[["Held"], None]
    params: ReadParams = field(default_factory=ReadParams)
    guesses: Guesses = field(default_factory=Guesses)
    table: object = None
    problem: str = ""
    asked: str = ""
    answers: dict[str, Answer] = field(default_factory=dict)
    id: str = field(default_factory=new_id)
    _in_force: tuple[ReadParams, Guesses] | None = None

    def read(self, **changes: Any) -> None:
        """What was said of one sheet's columns does not hold for another."""
        if "layer" in changes:
            changes["columns"] = {}
        self.params = replace(self.params, **changes)
        self.guesses, self.problem, self.asked = Guesses(layers=self.guesses.layers), "", ""
        before, self.answers = self.table, {}
        try:
            self.use(self)
        except NeedsSetting as error:
            self.problem, self.asked, self.answers = error.question, error.setting, error.answers
        except MobilensError as error:
            self.problem = str(error)
        if self.table is not before:
            self._in_force = self.params, self.guesses

    def restore(self) -> None:
        """Go back to the reading that gave `table`."""
        self.params, self.guesses = self._in_force or (self.params, self.guesses)
        self.problem = self.asked = ""
