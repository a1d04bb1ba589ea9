"""One browser tab: the project that it last drew, and what is selected in it."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

import pandas as pd

from mobilens.core.data.layers import ContextLayer
from mobilens.core.errors import EXPECTED, MobilensError, explained
from mobilens.core.ground.streets import Streets
from mobilens.core.views.figure import Bounds, Seen
from mobilens.core.workshop.document import Document
from mobilens.core.workshop.items import MethodSettings, new_id
from mobilens.core.workshop.selection import Selection

from .host import Visitor
from .workspace import Workspace


@dataclass(frozen=True)
class Notice:
    """Stays at the top of the page until the next change."""

    text: str
    warning: bool = False
    layers: tuple[ContextLayer | Streets, ...] = ()
    """Those of the project that was open before, which can be brought along."""
    earlier: str = ""
    """The id of a project to go on with instead."""


@dataclass(eq=False)
class Shown:
    """What a tab holds of one project. It goes when the project does."""

    workspace: Workspace | None = None
    selection: Selection = field(default_factory=Selection)
    people_order: pd.Index | None = None
    slide: int = 0
    export_individuals: bool = False
    next_decision: str = field(default_factory=new_id)
    dialog: Callable[[], None] | None = None
    sent_layers: set[str] = field(default_factory=set)
    """The ids of the ground that the browser has."""
    reopened_views: dict[Bounds, tuple[str, Seen]] = field(default_factory=dict)
    """By a map's bounds: a new link for it, and how it was seen when a scene of it was pinned."""


@dataclass(eq=False)
class Tab:
    visitor: Visitor
    id: str = field(default_factory=new_id)
    shown: Shown = field(default_factory=Shown)
    is_new: bool = True
    """Whether this server has yet to show it a project."""
    page: str = ""
    wanted_page: str = ""
    settings_in_view: MethodSettings | None = None
    notice: Notice | None = None
    toasts: list[str] = field(default_factory=list)
    uploads: int = 0
    """Uploaders are keyed on this count, which empties them."""

    def follow(self) -> None:
        """Turn to the visitor's project, and say what became of the last one."""
        old, new = self.shown.workspace, self.visitor.workspace
        if old is new:
            return
        self.shown = Shown(new, new.project.document.selection) if new else Shown()
        if self.notice and self.notice.warning:  # which says it already
            return
        if new and new.earlier and not new.project.document.has_work:
            known = f"You have worked on this very data before, in a project with {new.earlier.contents}."
            self.notice = Notice(known, earlier=new.earlier.id)
        elif old:
            bare = new and not new.project.document.geography
            self.notice = Notice(
                _fate(old, new), layers=(old.layers or old.project.document.geography) if bare else ()
            )

    def action(self, act: Callable[..., object]) -> Callable[..., None]:
        """A control's callback. It does nothing once the project that it was drawn for is replaced."""
        drawn_for = self.shown.workspace

        def guarded(*arguments: Any) -> None:
            self.notice = None
            if drawn_for is not (current := self.visitor.workspace):
                why = _fate(drawn_for, current) if drawn_for else "A project was opened in the meantime."
                self.notice = Notice(f"That was not done: this tab was out of date. {why}", warning=True)
                return
            try:
                act(*arguments)
            except EXPECTED as error:
                self.notice = Notice(explained(error), warning=True)

        return guarded

    def workspace(self) -> Workspace:
        if self.shown.workspace is None:
            raise MobilensError("No project is open.")
        return self.shown.workspace

    def edit(self, change: Callable[[Document], Document]) -> None:
        self.workspace().project.edit(change)

    def select(self, **values: Any) -> None:
        """The document keeps the latest tab's selection, for the next tab that opens."""
        selection = self.shown.selection = replace(self.shown.selection, **values)
        self.edit(lambda document: replace(document, selection=selection))


def _fate(old: Workspace, new: Workspace | None) -> str:
    kept = f"“{old.name}” is kept, with all its work, under Recent projects on the Data page."
    if old.forgotten:
        kept = "The project was closed and forgotten, in every tab."
    return f"“{new.name}” is now open, in every tab. {kept}" if new else kept
