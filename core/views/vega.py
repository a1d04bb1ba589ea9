"""Charts from Altair, which is slow to load and so is kept apart from the figures themselves."""

import json

import altair as alt
import pandas as pd
from altair.utils.schemapi import disable_debug_mode

from .colours import GREY
from .figure import NOBODY, Chart

# By default Altair checks every piece of a chart against its schema, which takes longer than the analysis.
disable_debug_mode()


def source(name: str) -> alt.Chart:
    """Start an Altair chart on one of the tables given to `chart`. Spell out types, as in `k:O`."""
    return alt.Chart(alt.NamedData(name))


def chart(
    drawing: alt.TopLevelMixin,
    tables: dict[str, pd.DataFrame],
    *,
    title: str,
    alt: str,
    person: str | None = None,
) -> Chart:
    """A figure from an Altair chart. A single view gets its width from wherever it is shown."""
    spec = drawing.to_dict(validate=False)
    spec.get("config", {}).pop("view", None)  # Altair's default size
    if person is not None:
        tables = {name: table.assign(people=1) for name, table in tables.items()}
    tables = {name: table.reset_index(drop=True) for name, table in tables.items()}
    return Chart(title=title, alt=alt, spec=json.dumps(spec), tables=tables, person=person)


def notice(title: str, words: str) -> Chart:
    """Stands in for a figure that cannot be shown."""
    drawing = source("words").mark_text(text=words, fontSize=28, color=GREY).properties(height=160)
    return chart(drawing, {"words": pd.DataFrame({"people": [NOBODY]})}, title=title, alt=words)
