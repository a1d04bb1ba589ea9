"""Each browser's work, held in the server's memory so that it outlives a refresh or a closed lid."""

import secrets
import threading
import time
from dataclasses import dataclass, field
from typing import Any

from mobilens.core.workshop.project import Project

IDLE_SECONDS = 72 * 3600


@dataclass
class Visitor:
    token: str = field(default_factory=lambda: secrets.token_urlsafe(32))
    project: Project = field(default_factory=Project)
    previous: Project | None = None
    street_map: bool = False
    style_url: str = ""
    scratch: dict[Any, Any] = field(default_factory=dict)
    """What is derived from the project or chosen on a page, and not saved with it."""
    last_seen: float = field(default_factory=time.monotonic)


_visitors: dict[str, Visitor] = {}
_lock = threading.Lock()


def visitor_for(token: str | None) -> Visitor:
    """The token's visitor, or a new one with a token of the server's choosing."""
    with _lock:
        for idle in [each for each in _visitors.values() if time.monotonic() - each.last_seen > IDLE_SECONDS]:
            del _visitors[idle.token]
        visitor = _visitors.get(token or "") or Visitor()
        visitor.last_seen = time.monotonic()
        return _visitors.setdefault(visitor.token, visitor)
