"""What a workshop keeps besides results: pinned figures, and the log of what was decided."""

from dataclasses import dataclass

from ..views.figure import Figure


@dataclass(frozen=True, eq=False, kw_only=True)
class Scene:
    """A figure as it was when pinned; later changes of settings leave it alone."""

    title: str
    caption: str = ""
    figure: Figure
    settings: str = ""
    true_positions: bool = False


@dataclass(frozen=True, kw_only=True)
class Decision:
    """Settings that were tried, at an ISO 8601 time; a `reason` marks the room's choice."""

    time: str
    method: str
    settings: str
    reason: str = ""
