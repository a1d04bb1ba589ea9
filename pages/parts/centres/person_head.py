"""What stands above one person's map: their regions, and each centre by name."""

from html import escape

import pandas as pd
import streamlit as st

from mobilens.core.centres import ActivitySpace
from mobilens.core.centres.cohort import named_regions, region_columns
from mobilens.core.centres.person import Person
from mobilens.core.data.layers import ContextLayer
from mobilens.core.data.place_names import named_rows, place_names
from mobilens.core.views.colours import category
from mobilens.core.wording import share_words

from ..widgets import controls


def regions_table(person: Person, space: ActivitySpace) -> pd.DataFrame:
    return named_regions(pd.DataFrame(region_columns(person, space)))


def region_picker(regions: pd.DataFrame) -> None:
    names = [f"{row.name} ({share_words(row.share)})" for row in regions.itertuples()]
    help = "Each is fitted alone. The first, the main region, is the one in the cohort's results."
    controls.choice(
        st.selectbox, "Region", "region", options=range(len(names)), format_func=names.__getitem__, help=help
    )


def named_centres(columns: dict[str, object], zones: ContextLayer | None) -> pd.DataFrame:
    table = pd.DataFrame(columns)
    return named_rows(table, place_names(table["lat"], table["lon"], zones))


def centre_cards(centres: pd.DataFrame) -> None:
    """Never part of a figure: a name would place someone whom a slide disguises."""
    cards = (
        f'<li><b style="background:{category(row.centre - 1)}">{row.centre}</b><span><strong>'
        f"{escape(row.name)}</strong>{f' · likely {row.role}' * (row.role in ('home', 'work'))}"
        f"<small>{row.weight:.0%} · {row.lat:.4f}, {row.lon:.4f}</small></span></li>"
        for row in centres.itertuples()
    )
    st.html(f'<ul class="centres" aria-label="The centres">{"".join(cards)}</ul>')
